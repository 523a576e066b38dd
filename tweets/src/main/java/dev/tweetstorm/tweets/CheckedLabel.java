package dev.tweetstorm.tweets;

import java.util.Locale;

/** What a person can say of a post. The first three are in the order of {@link Sentiment}. */
public enum CheckedLabel {
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    /** The post is not about its topic. */
    IRRELEVANT;

    /** How a post came to be labelled. */
    public enum Choice {
        /** It was drawn for a sample. */
        RANDOM,
        /** The input had its label. */
        INPUT,
        /** Someone picked it out. */
        PICKED;

        public String word() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns unknown for a post that is not relevant. */
    public Sentiment sentiment() {
        return this == IRRELEVANT ? Sentiment.UNKNOWN : Sentiment.valueOf(name());
    }
}
