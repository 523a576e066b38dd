package dev.tweetstorm.spouts.live;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Takes the posts that match a query, and are in one of some languages. Only one thread may use it. */
public final class PostFilter {
    private final @Nullable PostMatcher matcher;
    private final Languages languages;

    /** An empty list lets everything through. */
    public PostFilter(List<String> alternatives, List<String> languages) {
        matcher = alternatives.isEmpty()
                ? null
                : new PostMatcher(List.of(Query.parse(String.join(",", alternatives), Query.Dialect.TOPIC)));
        this.languages = new Languages(languages);
    }

    /** @param declared the languages that its author has given it */
    public boolean takes(Function<Field, String> post, List<String> declared) {
        return (languages.isEmpty() || declared.stream().anyMatch(languages::has))
                && (matcher == null || matcher.matches(new Searchable.Unscored(post)));
    }
}
