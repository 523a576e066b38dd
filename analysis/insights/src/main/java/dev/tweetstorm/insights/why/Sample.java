package dev.tweetstorm.insights.why;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some posts: all of them if they are few, and otherwise those of a random share of the records. */
record Sample(List<Post> posts, double share) {
    private static final int WANTED = 12_000;

    static Sample of(Posts store, Filter filter, @Nullable String withoutTopic, Predicate<Post> taken)
            throws IOException {
        Posts.Sample sample = store.sample(filter, withoutTopic, taken, WANTED);
        return new Sample(sample.posts(), sample.share());
    }

    long scaled(int count) {
        return Math.round(count / share);
    }

    long size() {
        return scaled(posts.size());
    }

    /** For each term, the posts that have it. */
    List<List<Post>> having(List<String> terms) {
        PostMatcher matcher = new PostMatcher(terms.stream().map(Query::literal).toList());
        List<List<Post>> having =
                Stream.<List<Post>>generate(ArrayList::new).limit(terms.size()).toList();
        BitSet found = new BitSet();
        for (Post post : posts) {
            matcher.find(new Searchable.Unscored(field -> field == Field.TEXT ? post.text() : ""), false, found);
            found.stream().forEach(term -> having.get(term).add(post));
        }
        return having;
    }
}
