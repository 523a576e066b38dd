package dev.tweetstorm.asterixdb.client;

import java.io.IOException;

/** The server answered, and did not do what the statement asked. It may have done part of it. */
public final class StatementException extends IOException {
    public StatementException(String message) {
        super(message);
    }
}
