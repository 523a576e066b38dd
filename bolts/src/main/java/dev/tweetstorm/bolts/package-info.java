/** The bolts: thin adapters between Storm and the modules that tokenize, score and store. */
@NullMarked
package dev.tweetstorm.bolts;

import org.jspecify.annotations.NullMarked;
