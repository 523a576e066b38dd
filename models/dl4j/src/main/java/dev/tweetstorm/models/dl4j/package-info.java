/** Training with deeplearning4j, and its engine, which is the independent check on our own kernels. */
@NullMarked
package dev.tweetstorm.models.dl4j;

import org.jspecify.annotations.NullMarked;
