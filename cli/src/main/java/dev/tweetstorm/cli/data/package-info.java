/** The commands on stored data: query, delete, trends and db. */
@NullMarked
package dev.tweetstorm.cli.data;

import org.jspecify.annotations.NullMarked;
