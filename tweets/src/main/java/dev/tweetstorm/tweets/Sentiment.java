package dev.tweetstorm.tweets;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** A verdict on one tweet. */
public enum Sentiment {
    NEGATIVE,
    NEUTRAL,
    POSITIVE,
    /** The model knows none of its words, or was not trained on its language. */
    UNKNOWN;

    private static final Sentiment[] ALL = values();

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The word that is stored and printed. */
    public String label() {
        return label;
    }

    public static Sentiment at(int ordinal) {
        return ALL[ordinal];
    }

    public static Optional<Sentiment> labelled(String label) {
        return Arrays.stream(ALL)
                .filter(each -> each.label.equalsIgnoreCase(label))
                .findFirst();
    }
}
