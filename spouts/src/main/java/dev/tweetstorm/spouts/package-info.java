/** The spout, and the sources that feed it from threads of their own. */
@NullMarked
package dev.tweetstorm.spouts;

import org.jspecify.annotations.NullMarked;
