package dev.tweetstorm.insights.why;

import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.text.Utf8;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the terms that set some posts apart from a baseline. A term's score is the difference of its log odds in the
 * two, with a prior from both together, over its standard error (Monroe, Colaresi and Quinn 2008, "Fightin' words",
 * equations 16 to 22):
 *
 * <pre>z = (ln((a + α) / (A − a + α₀ − α)) − ln((b + α) / (B − b + α₀ − α))) / √(1 / (a + α) + 1 / (b + α))</pre>
 *
 * Here a of A voices (see {@link TermCounts}) use it in the posts and b of B in the baseline, and α is its share of the
 * prior's α₀ voices.
 */
public final class Contrast {
    private static final int LEAST_VOICES = 3;
    private static final double LEAST_SCORE = 2;

    /** A phrase replaces a word in it if it has this share of that word's excess voices. */
    private static final double PHRASE_SHARE = 0.5;

    private static final double DOMINANT_SHARE = 0.2;

    public record Scored(String term, double score) {}

    private record Candidate(long term, List<String> words, double score, double extra) {}

    private final TermExtractor extractor;
    private final TermCounts own;
    private final TermCounts others;
    private final int posts;

    /** @param keywords the topic's own keywords, which are left out of the terms */
    public Contrast(List<Post> posts, List<Post> baseline, List<String> keywords) {
        this.posts = posts.size();
        extractor = new TermExtractor(keywords);
        boolean byAuthor = Stream.concat(posts.stream(), baseline.stream())
                        .map(TermCounts::authorOf)
                        .distinct()
                        .limit(2)
                        .count()
                > 1;
        own = new TermCounts(posts, extractor, byAuthor, term -> true);
        own.terms.values().removeIf(count -> count.voices < LEAST_VOICES || !count.varied);
        others = new TermCounts(baseline, extractor, byAuthor, own.terms::containsKey);
    }

    static double score(double a, double ofA, double b, double ofB) {
        double prior = Math.max(2, (ofA + ofB) / 10);
        double alpha = prior * (a + b) / (ofA + ofB + 1);
        double odds = (a + alpha)
                / (Math.max(0, ofA - a) + prior - alpha)
                / ((b + alpha) / (Math.max(0, ofB - b) + prior - alpha));
        return Math.log(odds) / Math.sqrt(1 / (a + alpha) + 1 / (b + alpha));
    }

    /** Returns the terms, strongest first. No two are forms of the same words. */
    public List<Scored> terms(int limit) {
        List<Candidate> ranked = new ArrayList<>();
        // Of many terms, some stand out by chance.
        double least = Math.max(LEAST_SCORE, Math.sqrt(2 * Math.log(own.terms.size() + 1.0)) - 0.8);
        own.terms.forEach((term, count) -> {
            double score = score(count.voices, own.size(), others.of(term), others.size());
            if (score >= least && others.size() > 0) {
                ranked.add(new Candidate(
                        term,
                        extractor.wordsOf(term),
                        score,
                        count.voices - (double) others.of(term) * own.size() / others.size()));
            }
        });
        ranked.sort(
                Comparator.comparing(Candidate::score).reversed().thenComparing(each -> String.join(" ", each.words)));
        List<Scored> terms = new ArrayList<>();
        Set<String> said = new HashSet<>();
        for (int i = 0; i < ranked.size() && terms.size() < limit; i++) {
            Candidate candidate = ranked.get(i);
            if (Collections.disjoint(said, extractor.stemsOf(candidate.term))) {
                Candidate best = ranked.stream()
                        .filter(phrase -> phrase.extra >= PHRASE_SHARE * candidate.extra
                                && Collections.indexOfSubList(phrase.words, candidate.words) >= 0
                                && Collections.disjoint(said, extractor.stemsOf(phrase.term)))
                        .max(Comparator.comparing(phrase -> phrase.words.size()))
                        .orElse(candidate);
                said.addAll(extractor.stemsOf(best.term));
                terms.add(new Scored(String.join(" ", best.words), candidate.score));
            }
        }
        return terms;
    }

    /** Returns a note for an account or a text that makes up a large part of the posts. */
    public List<String> dominance() {
        List<String> notes = new ArrayList<>();
        if (isDominant(own.mostActive)) {
            notes.add(String.format(
                    Locale.ROOT,
                    "One account, %s, wrote %.0f%% of these posts.",
                    Utf8.withoutDirections(String.valueOf(own.mostActive.get(0).author())),
                    100.0 * own.mostActive.size() / posts));
        }
        if (isDominant(own.mostCopied)) {
            notes.add(String.format(
                    Locale.ROOT,
                    "Retweets and copies of one post make %.0f%% of these: %s",
                    100.0 * own.mostCopied.size() / posts,
                    Excerpt.of(Utf8.withoutDirections(
                            Utf8.shortened(own.mostCopied.get(0).text(), 280)))));
        }
        return notes;
    }

    private boolean isDominant(List<Post> some) {
        return some.size() >= Math.max(5, Math.min(DOMINANT_SHARE * posts, Math.max(100, DOMINANT_SHARE / 4 * posts)));
    }
}
