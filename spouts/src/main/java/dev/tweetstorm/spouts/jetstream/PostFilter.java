package dev.tweetstorm.spouts.jetstream;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the posts that match a query, and are in one of some languages. Only one thread may use it. */
final class PostFilter {
    private final @Nullable PostMatcher matcher;
    private final Languages languages;

    /** An empty list lets everything through. */
    PostFilter(List<String> alternatives, List<String> languages) {
        matcher = alternatives.isEmpty()
                ? null
                : new PostMatcher(List.of(Query.parse(String.join(",", alternatives), Query.Dialect.TOPIC)));
        this.languages = new Languages(languages);
    }

    boolean takes(JetstreamEvent post) {
        return (languages.isEmpty() || post.languages().stream().anyMatch(languages::has))
                && (matcher == null
                        || matcher.matches(new Searchable.Unscored(post.posts().get(0)::get)));
    }
}
