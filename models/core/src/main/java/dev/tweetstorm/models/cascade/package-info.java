/** Two models as one: a fast one labels every post, and a better one labels again those of which the first is least sure. */
@NullMarked
package dev.tweetstorm.models.cascade;

import org.jspecify.annotations.NullMarked;
