package dev.tweetstorm.tweets.read.networks;

import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.text.Counts;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Comments and submissions, as Reddit's API and the dumps of it have them. */
public final class Reddit {
    private static final Set<String> GONE =
            Set.of("[deleted]", "[removed]", "[deleted by user]", "[ Removed by Reddit ]", "[ Removed by moderator ]");

    private Reddit() {}

    public static boolean fixup(Draft post, UnaryOperator<String> cells) {
        String first = post.get(Field.TEXT);
        String more = first.strip().equals(cells.apply("title").strip()) ? cells.apply("selftext") : "";
        post.set(
                Field.TEXT,
                Entities.decode(more.isBlank() || GONE.contains(more.strip()) ? first : first + "\n\n" + more));
        // A record's "name" is its own id.
        if (GONE.contains(post.get(Field.AUTHOR)) || post.get(Field.AUTHOR).matches("t\\d_\\w+")) {
            post.set(Field.AUTHOR, "");
        }
        post.set(Field.LIKES, Counts.read(cells.apply("score").strip()));
        if (cells.apply("permalink").startsWith("/r/")) {
            post.set(
                    Field.URL,
                    "https://www.reddit.com" + cells.apply("permalink").strip());
        }
        if (cells.apply("url").startsWith("http") && !cells.apply("url").contains("reddit.com/r/")) {
            post.set(Field.LINKS, cells.apply("url").strip());
        }
        return !GONE.contains(first.strip());
    }
}
