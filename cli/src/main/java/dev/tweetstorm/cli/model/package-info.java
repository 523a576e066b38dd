/** The commands that use a model as it is: classify, model and udf. */
@NullMarked
package dev.tweetstorm.cli.model;

import org.jspecify.annotations.NullMarked;
