/** The LSTM on the JDK's Vector API. Only {@code SimdProvider} can be loaded in a JVM that lacks that module. */
@NullMarked
package dev.tweetstorm.models.simd;

import org.jspecify.annotations.NullMarked;
