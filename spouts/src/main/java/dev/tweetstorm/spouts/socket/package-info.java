/** A listening socket as a source. */
@NullMarked
package dev.tweetstorm.spouts.socket;

import org.jspecify.annotations.NullMarked;
