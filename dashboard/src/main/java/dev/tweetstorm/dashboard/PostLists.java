package dev.tweetstorm.dashboard;

import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** The page's three lists. Each row of Trends names the records that hold its latest and strongest posts, and these are the best of those. */
record PostLists(List<Post> latest, List<Post> positive, List<Post> negative) {
    private static final int LISTED = 6;

    /** A post's text is cut to this many characters. */
    private static final int LONGEST = 600;

    static PostLists of(Store store, View view) throws IOException {
        List<String> records = store.trends(view.corpus(), view.seconds())
                .notableRecords(view.topic(), view.from(), view.to(), LISTED);
        List<Post> posts = store.posts().inRecords(records, view.topic()).stream()
                .filter(post -> post.time() >= view.from() && post.time() < view.to())
                .toList();
        return new PostLists(
                best(posts, "", post -> (double) post.time()),
                best(posts, "positive", Post::score),
                best(posts, "negative", post -> -post.score()));
    }

    /** Each text once, as a post that goes round would fill a list. */
    private static List<Post> best(List<Post> posts, String sentiment, ToDoubleFunction<Post> merit) {
        Set<String> texts = new HashSet<>();
        return posts.stream()
                .filter(post -> post.sentiment().startsWith(sentiment))
                .sorted(Comparator.comparingDouble(merit).reversed().thenComparing(Post::id))
                .filter(post -> texts.add(post.text()))
                .limit(LISTED)
                .map(post -> new Post(
                        post.id(),
                        Utf8.shortened(post.text(), LONGEST),
                        post.author(),
                        post.sentiment(),
                        post.score(),
                        post.time()))
                .toList();
    }
}
