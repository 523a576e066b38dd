package dev.tweetstorm.store.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.tweets.SourceStorage;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Which posts and dead letters a command is about. All conditions must hold, and one that is null or empty is none. Times are in milliseconds since the epoch. */
public final class Filter {

    public @Nullable String corpus;
    public List<String> ids = List.of();

    /** Of the posts with those ids, a deletion then takes only these versions of their texts. */
    public List<String> versions = List.of();

    /** The names are as {@link #author} gives them. */
    public List<String> authors = List.of();

    /** This is in the language of search. No dead letter matches one. */
    public @Nullable String query;

    /** This says whether to leave out the posts of the corpus's standing exclusion. */
    public boolean withoutExcluded;

    /** This says whether to take only the posts that have a person's label, or were drawn to get one. */
    @JsonIgnore
    public boolean onlyChecked;

    public @Nullable String topic;

    /** With a topic, this is the sentiment towards that. */
    public @Nullable String sentiment;

    public @Nullable String lang;
    public @Nullable Long from;

    /** The span leaves this time out. If it has either end, it leaves out the undated posts too. */
    public @Nullable Long to;

    public @Nullable Long storedBefore;
    public @Nullable String cause;
    public @Nullable String source;

    /** These are the ids of dead letters, not of their posts. */
    public List<String> letters = List.of();

    public static Filter of(@Nullable String corpus) {
        Filter filter = new Filter();
        filter.corpus = corpus;
        return filter;
    }

    /** Returns a filter for the posts that count in the figures of a topic in a span. */
    public static Filter of(String corpus, String topic, long from, long to) {
        Filter filter = of(corpus);
        filter.topic = topic.equals(Topic.ALL) ? null : topic;
        filter.withoutExcluded = true;
        return filter.between(from, to);
    }

    public Filter matching(@Nullable String text) {
        query = text;
        return this;
    }

    public Optional<Query> parsedQuery() {
        return Optional.ofNullable(query).map(text -> Query.parse(text, Query.Dialect.SEARCH));
    }

    /** Sets its span, which is open at the first and the last time that a post can have. */
    public Filter between(long start, long end) {
        from = start <= TimeSpans.FIRST_TIME ? null : start;
        to = end >= TimeSpans.LAST_TIME ? null : end;
        return this;
    }

    /** Returns a name as it is compared. */
    public static String author(String name) {
        return StringUtils.stripStart(name, "@").toLowerCase(Locale.ROOT);
    }

    /** Returns whether the filter can take some of a record's posts and leave others. */
    public boolean namesPosts() {
        return !ids.isEmpty() || !authors.isEmpty();
    }

    public boolean takesVersion(String id, String text) {
        return versions.isEmpty() || versions.contains(SourceStorage.Removal.versionOf(id, text));
    }

    /** Tests a post by the conditions that a deletion can have, but for its query. */
    public boolean takes(String id, @Nullable String author, long storedAt) {
        return (ids.isEmpty() || ids.contains(id))
                && (authors.isEmpty() || (author != null && authors.contains(author(author))))
                && (storedBefore == null || storedAt < storedBefore);
    }

    @JsonIgnore
    public TimeSpans span() {
        return TimeSpans.of(
                requireNonNullElse(from, TimeSpans.FIRST_TIME), requireNonNullElse(to, TimeSpans.LAST_TIME));
    }
}
