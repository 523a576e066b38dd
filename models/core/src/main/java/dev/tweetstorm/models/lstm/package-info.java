/** The LSTM family: its weights, its file, the choice among its engines, and the one in plain Java. */
@NullMarked
package dev.tweetstorm.models.lstm;

import org.jspecify.annotations.NullMarked;
