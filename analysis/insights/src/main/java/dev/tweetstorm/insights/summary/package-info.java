/** The table that compares topics: their posts, shares, moods and reach, and how those have changed. */
@NullMarked
package dev.tweetstorm.insights.summary;

import org.jspecify.annotations.NullMarked;
