/** Prints results as JSON Lines, CSV or a table. */
@NullMarked
package dev.tweetstorm.cli.rows;

import org.jspecify.annotations.NullMarked;
