/** The query language: its parser, the folding of text, and the one matcher that the topology and the store both use. */
@NullMarked
package dev.tweetstorm.search;

import org.jspecify.annotations.NullMarked;
