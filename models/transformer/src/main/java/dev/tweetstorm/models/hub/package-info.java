/** Downloads files from the Hugging Face hub into the cache that its other clients use. */
@NullMarked
package dev.tweetstorm.models.hub;

import org.jspecify.annotations.NullMarked;
