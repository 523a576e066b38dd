package dev.tweetstorm.insights;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.PostSums;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A corpus's counts and moods. Times are in milliseconds since the epoch, and a span leaves out its end.
 *
 * @param query says which posts they are of, or is null for all. With one, they come from the posts and not from the trends, which is slower
 */
public record Figures(Store store, Corpus corpus, @Nullable String query) {
    public Figures(Store store, Corpus corpus) {
        this(store, corpus, null);
    }

    /** Undated posts are given with this time, and only for a span that is open at both ends. */
    public static final long UNDATED = TimeSpans.FIRST_TIME;

    /** Takes some posts of one topic and one time. */
    public interface Taker {
        void take(String topic, long time, Tally posts, List<String> models);
    }

    /** One topic in a span. {@code parts} has a tally for each stretch between two cuts. */
    public record Standing(String topic, Tally total, List<Tally> parts) {}

    /** @param topics all posts first, and then the topics from the worst mood to the best. Those with no posts come last */
    public record Overview(List<Standing> topics, Set<String> models) {}

    public long interval() {
        return corpus.seconds() * 1_000;
    }

    public boolean hasTrends() {
        return corpus.filter() != Keys.Filter.OFF && query == null;
    }

    /** Returns whether the query or the standing exclusion goes by the model's verdict. */
    public boolean choosesByVerdict() {
        return Stream.of(query, corpus.exclude())
                .filter(Objects::nonNull)
                .anyMatch(text -> Query.parse(text, Query.Dialect.SEARCH).uses(Query.Key.SENTIMENT));
    }

    /** Returns a filter for the posts that count in a topic's figures. */
    public Filter filter(String topic, long from, long to) {
        return Filter.of(corpus.id(), topic, from, to).matching(query);
    }

    public static boolean isOpen(long from, long to) {
        return from <= TimeSpans.FIRST_TIME && to >= TimeSpans.LAST_TIME;
    }

    /** Returns the figures of all of the corpus's posts. */
    public Figures unfiltered() {
        return new Figures(store, corpus);
    }

    /** Returns the sums over a topic's posts in a span. */
    public Tally total(String topic, long from, long to) throws IOException {
        Tally total = new Tally();
        forEach(new long[] {from, to}, (name, time, posts, models) -> {
            if (name.equals(topic)) {
                total.add(posts);
            }
        });
        return total;
    }

    /** Says how many of a topic's posts in a span the standing exclusion leaves out, if the corpus has one. */
    public Optional<String> leftOut(String topic, long from, long to) throws IOException {
        return corpus.exclude() == null ? Optional.empty() : leftOut(total(topic, from, to));
    }

    public Optional<String> leftOut(Tally total) {
        return Optional.ofNullable(corpus.exclude())
                .map(exclusion -> String.format(
                        Locale.ROOT,
                        "%,d %s left out, as the corpus excludes %s.",
                        total.others.leftOut(),
                        total.others.leftOut() == 1 ? "post is" : "posts are",
                        Utf8.shortened(exclusion, 200)));
    }

    /** Gives the counts of the trends with the times of their intervals, for one topic or for all. */
    public void fromTrends(@Nullable String topic, long from, long to, Taker out) throws IOException {
        Map<String, List<String>> models = new HashMap<>();
        store.trends(corpus.id(), corpus.seconds()).forEachCounts(topic, from, to, row -> {
            PostSums undated = requireNonNullElse(row.undated(), PostSums.NONE);
            List<String> labelledBy =
                    row.model().isEmpty() ? List.of() : models.computeIfAbsent(row.model(), TrendRows::modelsIn);
            PostSums dated = new PostSums(
                    row.negative() - undated.negative(),
                    row.neutral() - undated.neutral(),
                    row.positive() - undated.positive(),
                    row.sum() - undated.sum(),
                    row.squares() - undated.squares(),
                    requireNonNullElse(row.others(), OtherCounts.NONE));
            if (!dated.equals(PostSums.NONE)) {
                out.take(row.topic(), row.time(), Tally.of(dated), labelledBy);
            }
            if (row.undated() != null && isOpen(from, to)) {
                out.take(row.topic(), UNDATED, Tally.of(undated), labelledBy);
            }
        });
    }

    /** Gives the posts with their own times, which is slower. */
    public void fromPosts(long from, long to, Taker out) throws IOException {
        forEachPost(from, to, post -> give(post, out));
    }

    public static void give(PostScore post, Taker out) {
        Tally one = Tally.of(post);
        List<String> model = post.hasMood() ? List.of(post.model()) : List.of();
        long time = post.undated() ? UNDATED : post.time();
        out.take(Topic.ALL, time, one, model);
        post.topics()
                .forEach(topic ->
                        out.take(topic, time, post.towards().isEmpty() ? one : Tally.of(post.on(topic)), model));
    }

    /** Gives each post of a span, also those that are left out. */
    public void forEachPost(long from, long to, Consumer<PostScore> out) throws IOException {
        if (query == null) {
            store.posts().forEachScore(corpus.id(), TimeSpans.of(from, to), post -> {
                if (!post.undated() || isOpen(from, to)) {
                    out.accept(post);
                }
            });
        } else {
            forEachPost(from, to, List.of(), (score, post) -> out.accept(score));
        }
    }

    /** Does the same more slowly, and gives these fields of each too. */
    public void forEachPost(long from, long to, List<Field> fields, BiConsumer<PostScore, Searchable> out)
            throws IOException {
        store.posts().forEach(Filter.of(corpus.id()).between(from, to).matching(query), fields, out);
    }

    /** Gives all posts between the first cut and the last, in groups of which none lies across a cut. */
    public void forEach(long[] cuts, Taker out) throws IOException {
        if (hasTrends()) {
            fromTrendsAndCutIntervals(cuts, out);
        } else {
            fromPosts(cuts[0], cuts[cuts.length - 1], out);
        }
    }

    /** @param cuts the span's start, the times at which it is divided, and its end. The figures are exact wherever they fall */
    public Overview overview(long... cuts) throws IOException {
        Map<String, Standing> topics = new HashMap<>();
        for (String topic : Stream.concat(Stream.of(Topic.ALL), corpus.topicNames().stream())
                .toList()) {
            List<Tally> parts =
                    Stream.generate(Tally::new).limit(cuts.length - 1).toList();
            topics.put(topic, new Standing(topic, new Tally(), parts));
        }
        Set<String> models = new TreeSet<>();
        Taker taker = (topic, time, posts, labelledBy) -> {
            Standing standing = topics.get(topic);
            if (standing != null) {
                int place = Arrays.binarySearch(cuts, time);
                standing.parts.get(place >= 0 ? place : -place - 2).add(posts);
                standing.total.add(posts);
                models.addAll(labelledBy);
            }
        };
        forEach(cuts, taker);
        return new Overview(
                topics.values().stream()
                        .sorted(Comparator.comparing((Standing each) -> !each.topic.equals(Topic.ALL))
                                .thenComparing(each -> each.total.posts() == 0)
                                .thenComparing(each -> each.total.mood())
                                .thenComparing(Standing::topic))
                        .toList(),
                models);
    }

    /** Takes the posts of each interval that a cut divides, and the trends of all others. */
    private void fromTrendsAndCutIntervals(long[] cuts, Taker out) throws IOException {
        TimeSpans divided = new TimeSpans();
        LongStream.of(cuts)
                .filter(cut -> cut % interval() != 0 && cut > TimeSpans.FIRST_TIME && cut < TimeSpans.LAST_TIME)
                .forEach(cut -> divided.add(cut, cut + 1));
        TimeSpans read = divided.inSteps(interval(), cuts[0], cuts[cuts.length - 1]);
        fromTrends(null, cuts[0], cuts[cuts.length - 1], (topic, time, posts, models) -> {
            if (time == UNDATED || !read.contains(time)) {
                out.take(topic, time, posts, models);
            }
        });
        if (!read.isEmpty()) {
            store.posts().forEachScore(corpus.id(), read, post -> {
                if (!post.undated()) {
                    give(post, out);
                }
            });
        }
    }
}
