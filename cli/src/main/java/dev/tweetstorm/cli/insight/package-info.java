/** The commands that say what happened and why. */
@NullMarked
package dev.tweetstorm.cli.insight;

import org.jspecify.annotations.NullMarked;
