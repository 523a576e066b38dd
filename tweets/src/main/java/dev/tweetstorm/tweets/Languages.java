package dev.tweetstorm.tweets;

import java.util.List;
import java.util.Locale;

/** Some language codes. Each takes in its regions too, as en does en-GB, in any letter case. */
public final class Languages {
    private final List<String> codes;

    public Languages(List<String> codes) {
        this.codes = codes.stream().map(Languages::asPrefix).toList();
    }

    private static String asPrefix(String tag) {
        return tag.toLowerCase(Locale.ROOT).replace('_', '-') + "-";
    }

    public boolean isEmpty() {
        return codes.isEmpty();
    }

    public boolean has(String tag) {
        return codes.stream().anyMatch(asPrefix(tag)::startsWith);
    }
}
