/** Typed settings: their keys and defaults, and how files and flags set them. */
@NullMarked
package dev.tweetstorm.config;

import org.jspecify.annotations.NullMarked;
