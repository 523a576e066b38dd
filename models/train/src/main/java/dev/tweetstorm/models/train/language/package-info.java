/** Makes the table with which a post's language is found. */
@NullMarked
package dev.tweetstorm.models.train.language;

import org.jspecify.annotations.NullMarked;
