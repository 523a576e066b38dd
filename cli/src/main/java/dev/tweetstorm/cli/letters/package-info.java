/** The command dead-letters. */
@NullMarked
package dev.tweetstorm.cli.letters;

import org.jspecify.annotations.NullMarked;
