/** The wiring of the topology, its serializers, and running it inside one JVM. */
@NullMarked
package dev.tweetstorm.topology;

import org.jspecify.annotations.NullMarked;
