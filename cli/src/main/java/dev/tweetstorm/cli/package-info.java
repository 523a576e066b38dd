/** The {@code tweetstorm} command. Results go to standard output, and all else to standard error. */
@NullMarked
package dev.tweetstorm.cli;

import org.jspecify.annotations.NullMarked;
