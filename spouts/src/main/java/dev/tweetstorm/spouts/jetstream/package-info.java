/** Bluesky's Jetstream as a source. */
@NullMarked
package dev.tweetstorm.spouts.jetstream;

import org.jspecify.annotations.NullMarked;
