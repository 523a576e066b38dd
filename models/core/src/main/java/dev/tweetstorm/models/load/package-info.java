/** Opens a model of any family by its name or path. */
@NullMarked
package dev.tweetstorm.models.load;

import org.jspecify.annotations.NullMarked;
