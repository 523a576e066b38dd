/** Finds the language of a post. */
@NullMarked
package dev.tweetstorm.models.language;

import org.jspecify.annotations.NullMarked;
