/** The commands bench and generate. */
@NullMarked
package dev.tweetstorm.cli.bench;

import org.jspecify.annotations.NullMarked;
