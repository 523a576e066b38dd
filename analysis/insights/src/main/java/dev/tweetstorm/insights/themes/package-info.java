/** Finds, learns and applies the themes of posts. */
@NullMarked
package dev.tweetstorm.insights.themes;

import org.jspecify.annotations.NullMarked;
