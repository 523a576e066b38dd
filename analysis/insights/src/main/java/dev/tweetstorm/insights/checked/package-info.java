/** Draws random samples for people to label, and corrects the figures by their labels. */
@NullMarked
package dev.tweetstorm.insights.checked;

import org.jspecify.annotations.NullMarked;
