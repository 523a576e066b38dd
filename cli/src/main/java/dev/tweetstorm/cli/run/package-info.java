/** The commands run, demo and dashboard. */
@NullMarked
package dev.tweetstorm.cli.run;

import org.jspecify.annotations.NullMarked;
