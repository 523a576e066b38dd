/** Trains LSTM models with sparse embedding updates and no padding, which is what makes a recipe with teachers affordable. */
@NullMarked
package dev.tweetstorm.models.train;

import org.jspecify.annotations.NullMarked;
