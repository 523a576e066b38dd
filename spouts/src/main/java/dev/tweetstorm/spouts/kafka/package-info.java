/** Kafka topics as a source. */
@NullMarked
package dev.tweetstorm.spouts.kafka;

import org.jspecify.annotations.NullMarked;
