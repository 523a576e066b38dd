package dev.tweetstorm.dashboard;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.faults.UsageException;
import java.time.ZoneId;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.EnumUtils;

/** The parameters of an API request. The times are in milliseconds since the epoch, and {@code to} is not included. Each method throws {@link UsageException} at a bad value. */
record View(HttpUrl url) {
    static View parse(String query) {
        return new View(new HttpUrl.Builder()
                .scheme("http")
                .host("localhost")
                .encodedQuery(query)
                .build());
    }

    String corpus() {
        return text("corpus");
    }

    String topic() {
        return text("topic");
    }

    /** Returns what is typed in the search box. The parser limits its length. */
    String query() {
        return longText("words");
    }

    String longText(String name) {
        return requireNonNullElse(url.queryParameter(name), "");
    }

    /** Returns where the figures start. Those of a whole corpus have no bounds, so they take in its undated posts and its strays. */
    long start() {
        return text("whole").isEmpty() ? from() : TimeSpans.FIRST_TIME;
    }

    long end() {
        return text("whole").isEmpty() ? to() : TimeSpans.LAST_TIME;
    }

    /** Returns the browser's zone, or UTC if that is not known here. */
    ZoneId zone() {
        return ZoneId.of(ZoneId.getAvailableZoneIds().contains(text("zone")) ? text("zone") : "UTC");
    }

    long from() {
        return Math.max(TimeSpans.FIRST_TIME, number("from"));
    }

    long to() {
        long to = Math.min(TimeSpans.LAST_TIME, number("to"));
        if (to <= from()) {
            throw new UsageException("from must be before to");
        }
        return to;
    }

    /** Returns a parameter, or an empty string if it is not given. */
    String text(String name) {
        String value = requireNonNullElse(url.queryParameter(name), "");
        if (value.length() > 400) {
            throw new UsageException(name + " is too long");
        }
        return value;
    }

    long number(String name) {
        if (!text(name).matches("-?\\d{1,16}")) {
            throw new UsageException(name + " must be a whole number");
        }
        return Long.parseLong(text(name));
    }

    <E extends Enum<E>> E choice(String name, E usual) {
        E chosen = text(name).isEmpty() ? usual : EnumUtils.getEnumIgnoreCase(usual.getDeclaringClass(), text(name));
        if (chosen == null) {
            throw new UsageException(name + " cannot be " + text(name));
        }
        return chosen;
    }
}
