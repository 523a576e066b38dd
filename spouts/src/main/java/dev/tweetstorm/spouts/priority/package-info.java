/** The intake when there are priority classes, with the jobs that spool and count what it sheds. */
@NullMarked
package dev.tweetstorm.spouts.priority;

import org.jspecify.annotations.NullMarked;
