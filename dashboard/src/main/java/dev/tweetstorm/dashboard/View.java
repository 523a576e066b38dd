package dev.tweetstorm.dashboard;

import dev.tweetstorm.store.TrendRows;
import okhttp3.HttpUrl;

/** What the page is showing. The times are in milliseconds since the epoch, and {@code to} is not included. */
record View(String corpus, long seconds, String topic, long from, long to) {
    private static final long FIRST = TrendRows.FIRST_TIME;
    private static final long LAST = TrendRows.LAST_TIME;

    /** @throws IllegalArgumentException if something is missing or out of range */
    static View parse(String query) {
        HttpUrl url = new HttpUrl.Builder()
                .scheme("http")
                .host("localhost")
                .encodedQuery(query)
                .build();
        View view = new View(
                text(url, "corpus"),
                number(url, "seconds"),
                text(url, "topic"),
                Math.max(FIRST, number(url, "from")),
                Math.min(LAST, number(url, "to")));
        if (view.seconds < 1 || view.seconds > Integer.MAX_VALUE || view.from >= view.to) {
            throw new IllegalArgumentException("seconds must be 1 or more, and from must be before to");
        }
        return view;
    }

    private static String text(HttpUrl url, String name) {
        String value = url.queryParameter(name);
        if (value == null || value.length() > 400) {
            throw new IllegalArgumentException(name + " is missing, or too long");
        }
        return value;
    }

    private static long number(HttpUrl url, String name) {
        if (!text(url, name).matches("-?\\d{1,16}")) {
            throw new IllegalArgumentException(name + " must be a whole number");
        }
        return Long.parseLong(text(url, name));
    }

    /** With as much again on both sides, into which the chart can be dragged. */
    View widened() {
        return new View(corpus, seconds, topic, Math.max(FIRST, from - (to - from)), Math.min(LAST, to + (to - from)));
    }

    /** The least whole number of intervals, in milliseconds, of which about this many fill it. */
    long stepFor(int points) {
        long interval = seconds * 1_000;
        return ((to - from - 1) / interval / points + 1) * interval;
    }
}
