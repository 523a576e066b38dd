package dev.tweetstorm.insights.why;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.store.model.TrendsExtent;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** The question of what sets a topic's posts apart, with this sentiment if one is given, in this span. It chooses the baseline that fits. */
public record Why(Figures figures, String topic, @Nullable Sentiment sentiment, long from, long to) {
    private static final int EXAMPLES = 3;
    private static final int LONGEST_EXAMPLE = 600;
    private static final int TIMES_AS_LONG = 7;
    private static final int LEAST_BASELINE = 30;
    private static final double LEAST_EXCESS = 1.1;

    /** @param length of its time, if the posts can be compared by their number too; else 0 */
    private record Baseline(
            String name, Filter filter, @Nullable String withoutTopic, Predicate<Post> taken, long length) {
        Baseline(String name, Filter filter, long length) {
            this(name, filter, null, post -> true, length);
        }
    }

    public static Why of(Figures figures, Event.Id event) {
        return new Why(figures, event.topic(), event.kind().sentiment(), event.start(), event.end());
    }

    public Filter filter() {
        return filter(topic, sentiment, from, to);
    }

    private Filter filter(String ofTopic, @Nullable Sentiment label, long start, long end) {
        Filter filter = figures.filter(ofTopic, start, end);
        filter.sentiment = label == null ? null : label.label();
        return filter;
    }

    /** Returns the baselines, from the most fitting on. The first that has enough posts, and shows a difference, is used. */
    private List<Baseline> baselines(long earliest, Coverage coverage) {
        List<Baseline> all = new ArrayList<>();
        String same = sentiment == null ? "posts" : sentiment.label() + " posts";
        Filter own = filter();
        if (own.from != null && own.to != null && from > earliest) {
            long start = Math.max(earliest, from - TIMES_AS_LONG * (to - from));
            all.add(new Baseline(
                    "the " + same + " of the time before",
                    filter(topic, sentiment, start, from),
                    from - start - Coverage.overlap(coverage.holesOf(topic), start, from)));
        }
        // Other times would show a topic that was collected only then, so they are used only if nothing else is.
        boolean isMixed = topic.equals(Topic.ALL) && !coverage.seams().isEmpty();
        if ((own.from != null || own.to != null) && !(isMixed && (sentiment != null || !all.isEmpty()))) {
            all.add(new Baseline(
                    "the " + same + " of all other times",
                    filter(topic, sentiment, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME),
                    null,
                    post -> !post.undated() && (post.time() < from || post.time() >= to),
                    0));
        }
        if (sentiment != null) {
            all.add(otherSentiments(sentiment));
            if (own.from != null && from > earliest) {
                all.add(new Baseline("all posts of the time before", filter(topic, null, earliest, from), 0));
            }
        }
        if (own.topic != null) {
            all.add(new Baseline(
                    "the " + same + " of the rest of the corpus",
                    filter(Topic.ALL, sentiment, from, to),
                    topic,
                    post -> true,
                    0));
        }
        return all;
    }

    private Baseline otherSentiments(Sentiment own) {
        return new Baseline(
                "those that are not " + own.label(),
                filter(topic, null, from, to),
                null,
                post -> !post.sentiment().equals(own.label()),
                0);
    }

    static boolean isLabelled(Post post) {
        return !post.sentiment().equals(Sentiment.UNKNOWN.label());
    }

    /** @param coverage keeps the time before a span from reaching back past a change in what was collected */
    public Reasons ask(int limit, Coverage coverage) throws IOException {
        TrendsExtent extent =
                figures.store().corpora().status(figures.corpus().id()).trends();
        return ask(
                limit,
                baselines(
                        Math.max(
                                coverage.steadySince(topic, from),
                                extent.rows() > 0 ? extent.earliest() : TimeSpans.FIRST_TIME),
                        coverage));
    }

    /** Returns what sets the subject's sentiment apart within its span, whatever came before. */
    public Reasons againstOtherSentiments(int limit) throws IOException {
        return ask(limit, List.of(otherSentiments(requireNonNull(sentiment))));
    }

    private Reasons ask(int limit, List<Baseline> baselines) throws IOException {
        Reasons reasons = againstFirstFitting(figures.store(), limit, baselines);
        if (reasons.sample() == 1 && figures.corpus().exclude() == null) {
            return reasons;
        }
        Tally total = figures.total(topic, from, to);
        Reasons counted = reasons.sample() == 1
                ? reasons
                : reasons.of(sentiment == null ? total.posts() : total.count(sentiment));
        return figures.leftOut(total)
                .map(note -> counted.withNote("Of that topic and time, " + note))
                .orElse(counted);
    }

    private Reasons againstFirstFitting(Store store, int limit, List<Baseline> baselines) throws IOException {
        CompletableFuture<Sample> reading = CompletableFuture.supplyAsync(
                () -> Uncheck.get(() -> Sample.of(store.posts(), filter(), null, Why::isLabelled)));
        Reasons best = null;
        for (Baseline baseline : baselines) {
            Sample others = Sample.of(
                    store.posts(), baseline.filter, baseline.withoutTopic, baseline.taken.and(Why::isLabelled));
            Reasons reasons = compare(joined(reading), others, baseline, limit);
            if (reasons.posts() == 0
                    || (others.posts().size() >= LEAST_BASELINE
                            && !reasons.terms().isEmpty())) {
                return reasons;
            }
            best = best == null
                            || best.baselinePosts() == 0
                            || reasons.terms().size() > best.terms().size()
                    ? reasons
                    : best;
        }
        Baseline nothing = new Baseline("nothing", filter(), 0);
        return best != null ? best : compare(joined(reading), new Sample(List.of(), 1), nothing, limit);
    }

    private static Sample joined(CompletableFuture<Sample> reading) throws IOException {
        try {
            return reading.join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof UncheckedIOException fault) {
                throw fault.getCause();
            }
            throw e;
        }
    }

    private Reasons compare(Sample own, Sample others, Baseline baseline, int limit) {
        List<String> keywords = Stream.concat(
                        figures.corpus().topics().stream()
                                .filter(each -> each.name().equals(topic))
                                .map(Topic::parsed),
                        filter().parsedQuery().stream())
                .flatMap(Query::terms)
                .flatMap(term -> term instanceof Query.Phrase phrase ? phrase.words().stream() : Stream.empty())
                .map(word -> word.text() + (word.isPrefix() ? "*" : ""))
                .toList();
        Contrast contrast = new Contrast(own.posts(), others.posts(), keywords);
        List<Contrast.Scored> scored = contrast.terms(limit);
        List<String> names = scored.stream().map(Contrast.Scored::term).toList();
        List<List<Post>> having = own.having(names);
        List<List<Post>> usuallyHaving = others.having(names);
        // Where there are clearly more posts than before, the change is the extra ones. Otherwise it is all of them.
        double usualPosts = baseline.length == 0
                ? Double.MAX_VALUE
                : (double) others.size() * (double) (to - from) / (double) baseline.length;
        double extra = (double) own.size() >= 1.25 * usualPosts ? 1 - usualPosts / (double) own.size() : 0;
        List<Reasons.Term> terms = new ArrayList<>();
        Set<String> shown = new HashSet<>();
        for (int i = 0; i < scored.size(); i++) {
            double rate = (double) having.get(i).size() / own.posts().size();
            double usual = (double) usuallyHaving.get(i).size() / others.posts().size();
            double share = extra > 0 ? (rate - usual * (1 - extra)) / extra : rate - usual;
            // The score counts a flood of copies once, so a term can score well and still be no commoner among the
            // posts.
            if (rate <= LEAST_EXCESS * usual) {
                continue;
            }
            terms.add(new Reasons.Term(
                    names.get(i),
                    own.scaled(having.get(i).size()),
                    Math.max(0, Math.min(1, share)),
                    rate,
                    usual,
                    scored.get(i).score(),
                    examples(having.get(i), own.share() < 1, shown)));
        }
        List<String> notes = new ArrayList<>(contrast.dominance());
        notes.addAll(AnnotationShift.between(own.posts(), others.posts()));
        if (own.share() < 1) {
            notes.add(String.format(
                    Locale.ROOT,
                    "The terms' counts are estimates, from a sample of %,d posts.",
                    own.posts().size()));
        }
        String subject = (sentiment == null ? "" : sentiment.label() + " ") + "posts"
                + (topic.equals(Topic.ALL) ? "" : " on " + Wording.name(topic));
        return new Reasons(subject, baseline.name, own.size(), others.size(), own.share(), terms, notes);
    }

    /** The most strongly felt, by different authors, and if it can be, not those of an earlier term. */
    private static List<Post> examples(List<Post> posts, boolean isSample, Set<String> shown) {
        Set<String> seen = new HashSet<>();
        Map<String, Long> identical = posts.stream().collect(groupingBy(Post::text, Collectors.counting()));
        List<Post> examples = posts.stream()
                .sorted(Comparator.comparing((Post post) -> shown.contains(post.text()))
                        .thenComparing(post -> -Math.abs(post.score()))
                        .thenComparing(Post::id))
                .filter(post -> seen.add(post.text()) && (post.author() == null || seen.add("@" + post.author())))
                .limit(EXAMPLES)
                .map(post -> post.standingFor(identical.getOrDefault(post.text(), 1L), isSample)
                        .shortened(LONGEST_EXAMPLE))
                .toList();
        examples.forEach(post -> shown.add(post.text()));
        return examples;
    }
}
