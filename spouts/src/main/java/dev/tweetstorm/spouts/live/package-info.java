/** What the sources that follow a network share: reconnecting, positions, filters and deletions. */
@NullMarked
package dev.tweetstorm.spouts.live;

import org.jspecify.annotations.NullMarked;
