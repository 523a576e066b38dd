/** Trends: which topics a post has, the sums of each interval, counted once, and the rows of the dataset Trends. Nothing here knows of Storm. */
@NullMarked
package dev.tweetstorm.trends;

import org.jspecify.annotations.NullMarked;
