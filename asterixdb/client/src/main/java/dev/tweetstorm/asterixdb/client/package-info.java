/** A client for AsterixDB's query service, the schema, and writes that count only once the server has confirmed them. */
@NullMarked
package dev.tweetstorm.asterixdb.client;

import org.jspecify.annotations.NullMarked;
