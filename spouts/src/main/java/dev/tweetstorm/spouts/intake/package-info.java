/** What a source is, and what every source uses to hand its chunks over and to keep its position. */
@NullMarked
package dev.tweetstorm.spouts.intake;

import org.jspecify.annotations.NullMarked;
