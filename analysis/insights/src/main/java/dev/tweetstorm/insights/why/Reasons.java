package dev.tweetstorm.insights.why;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.Posts.Post;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/**
 * Why some posts differ from a baseline.
 *
 * @param subject a description of those posts, as {@code baseline} is of the baseline
 * @param sample the share of them that was read. Below 1, the counts of the terms and of the baseline are estimates
 * @param notes what a reader should know beside the terms
 */
public record Reasons(
        String subject,
        String baseline,
        long posts,
        long baselinePosts,
        double sample,
        List<Term> terms,
        List<String> notes) {
    /**
     * @param count the posts that have the term, as {@code search} would find them
     * @param share the term's share of the change, from 0 to 1
     * @param rate the share of the posts that have it, as {@code usualRate} is of the baseline
     */
    public record Term(
            String term, long count, double share, double rate, double usualRate, double score, List<Post> examples) {
        /** Returns the JSON that commands print and alerts send. */
        public ObjectNode json() {
            ObjectNode json = JsonNodeFactory.instance
                    .objectNode()
                    .put("term", term)
                    .put("count", count)
                    .put("share", rounded(share))
                    .put("rate", rounded(rate))
                    .put("usualRate", rounded(usualRate))
                    .put("score", Math.rint(score * 10) / 10);
            json.putArray("examples")
                    .addAll(examples.stream().map(Reasons::json).toList());
            return json;
        }
    }

    public static ObjectNode json(Post post) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", post.id())
                .put("text", post.text())
                .put("author", post.author())
                .put("sentiment", post.sentiment())
                .put("score", post.score())
                .put(
                        "createdAt",
                        post.undated()
                                ? null
                                : Instant.ofEpochMilli(post.time()).toString())
                .put("checked", post.checked())
                .put("url", post.url())
                .put(Posts.IDENTICAL, post.identical());
    }

    /** Puts the exact number of posts in place of the sample's estimate. */
    Reasons of(long exact) {
        List<Term> scaled = terms.stream()
                .map(each -> new Term(
                        each.term,
                        Math.round(each.rate * (double) exact),
                        each.share,
                        each.rate,
                        each.usualRate,
                        each.score,
                        each.examples))
                .toList();
        return new Reasons(subject, baseline, exact, baselinePosts, sample, scaled, notes);
    }

    Reasons withNote(String note) {
        return new Reasons(
                subject,
                baseline,
                posts,
                baselinePosts,
                sample,
                terms,
                Stream.concat(notes.stream(), Stream.of(note)).toList());
    }

    private static double rounded(double share) {
        return Math.rint(share * 10_000) / 10_000;
    }

    public String names(int most) {
        return terms.stream().limit(most).map(Term::term).collect(joining(", "));
    }

    /** Returns one example for each of the first terms. */
    public List<Post> examples(int most) {
        return terms.stream()
                .flatMap(term -> term.examples.stream().limit(1))
                .distinct()
                .limit(most)
                .toList();
    }
}
