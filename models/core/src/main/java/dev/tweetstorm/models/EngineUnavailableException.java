package dev.tweetstorm.models;

import dev.tweetstorm.tweets.UserException;

/** An engine cannot run here, or cannot run this model. The message says why and what to do. */
public final class EngineUnavailableException extends UserException {
    public EngineUnavailableException(String message) {
        super(message);
    }

    public EngineUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
