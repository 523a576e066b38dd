package dev.tweetstorm.tweets;

import java.util.List;

/** The text fields of a tweet. An empty value means that the tweet has none. */
public enum Field {
    ID,
    TEXT,
    LANG,
    AUTHOR,
    RETWEET_OF,
    /** The input's other fields that the user asked to keep, as one JSON object. */
    EXTRA,
    /** The sentiment that the input claims, as written there. Read only for training and evaluation. */
    LABEL,
    /** The tracked topics that it has, as a JSON array in ASCII. */
    TOPICS;

    public static final List<Field> ALL = List.of(values());
}
