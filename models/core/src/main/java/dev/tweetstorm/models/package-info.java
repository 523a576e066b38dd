/** Models, their files and their engines, free of Storm and of any machine-learning library. */
@NullMarked
package dev.tweetstorm.models;

import org.jspecify.annotations.NullMarked;
