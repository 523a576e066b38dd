/** A Mastodon server's stream as a source. */
@NullMarked
package dev.tweetstorm.spouts.mastodon;

import org.jspecify.annotations.NullMarked;
