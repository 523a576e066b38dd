/** The commands train and evaluate. */
@NullMarked
package dev.tweetstorm.cli.train;

import org.jspecify.annotations.NullMarked;
