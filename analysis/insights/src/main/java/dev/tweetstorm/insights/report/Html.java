package dev.tweetstorm.insights.report;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.text.Utf8;
import java.util.Collection;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.text.StringEscapeUtils;

/** Markup that is safe to write. Text gets into it only through {@link #of}, which escapes it. */
record Html(String markup) {
    static final Html NONE = new Html("");

    /** Each value that is not itself {@code Html} or a number is escaped. */
    @SuppressWarnings("AnnotateFormatMethod") // That annotation's library is not on the class path.
    static Html of(String template, Object... values) {
        return new Html(String.format(
                Locale.ROOT,
                template,
                Stream.of(values)
                        .map(value -> value instanceof Html || value instanceof Number
                                ? value
                                : StringEscapeUtils.escapeXml10(Utf8.withoutDirections(value.toString())))
                        .toArray()));
    }

    static <T> Html each(Collection<T> items, Function<T, Html> write) {
        return each(items.stream(), write);
    }

    static <T> Html each(Stream<T> items, Function<T, Html> write) {
        return new Html(items.map(write).map(Html::markup).collect(joining("\n")));
    }

    @Override
    public String toString() {
        return markup;
    }
}
