/** What a tweet, a chunk and a window are. Nothing here knows of Storm, a model or a database. */
@NullMarked
package dev.tweetstorm.tweets;

import org.jspecify.annotations.NullMarked;
