/** X's filtered stream and recent search as sources. */
@NullMarked
package dev.tweetstorm.spouts.x;

import org.jspecify.annotations.NullMarked;
