/** The sources that end: files, standard input and stored datasets. */
@NullMarked
package dev.tweetstorm.spouts.file;

import org.jspecify.annotations.NullMarked;
