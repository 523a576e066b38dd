package dev.tweetstorm.asterixdb.client;

import dev.tweetstorm.tweets.Excerpt;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The server answered, and did not do what the statement asked. It may have done part of it. */
public final class StatementException extends IOException {
    public StatementException(String message) {
        super(message);
    }

    /** A fault in words. The server's own may quote a record, so all of them but the error code are an {@link Excerpt}. */
    public static String describe(IOException fault) {
        String message = String.valueOf(fault.getMessage());
        Matcher code = Pattern.compile("(ASX|HYR)\\d{4}: ").matcher(message);
        int end = code.lookingAt() ? code.end() : 0;
        return fault instanceof StatementException
                ? message.substring(0, end) + Excerpt.of(message.substring(end))
                : message;
    }
}
