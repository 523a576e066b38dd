/** Settling: merges repeats away behind the writes, applies topics, deletions and retention, and has the trends follow. */
@NullMarked
package dev.tweetstorm.store.settle;

import org.jspecify.annotations.NullMarked;
