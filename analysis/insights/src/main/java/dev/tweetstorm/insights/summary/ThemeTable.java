package dev.tweetstorm.insights.summary;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.themes.Themes;
import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How the labels of one annotation are spread over each topic and day. Themes are counted among the negative posts, and other labels among all.
 *
 * @param labels the commonest first
 * @param byDay of one topic, or of all posts
 * @param sample the share of the posts that was read. Below 1, the numbers are estimates
 */
public record ThemeTable(
        String name, String topic, List<String> labels, List<Row> byTopic, List<Row> byDay, double sample) {
    private static final int MOST_READ = 100_000;
    private static final int MOST_LABELS = 16;
    private static final int MOST_DAYS = 366;
    private static final int LEAST_POSTS = 20;

    /** @param shares of its posts, in the order of the labels */
    public record Row(String name, long posts, List<Double> shares) {}

    /** For one annotation, these count each label by topic and by day. */
    private record Counts(Map<String, Map<String, Long>> topics, NavigableMap<String, Map<String, Long>> days) {}

    public static List<ThemeTable> all(Figures figures, String topic, ZoneId zone, long from, long to)
            throws IOException {
        Map<String, Counts> counts = new TreeMap<>();
        figures.corpus()
                .annotations()
                .forEach(each -> counts.put(each.name(), new Counts(new TreeMap<>(), new TreeMap<>())));
        if (counts.isEmpty()) {
            return List.of();
        }
        double sample = figures.store()
                .posts()
                .forSomeWithLabel(
                        figures.filter(Topic.ALL, from, to),
                        List.of(Field.ANNOTATIONS),
                        MOST_READ,
                        1,
                        (post, fields) -> counts.forEach((name, own) -> new KeptField(name)
                                .valuesIn(fields)
                                .forEach(label -> add(post.score(), name, label.asText(), topic, zone, own))));
        return counts.entrySet().stream()
                .map(each -> of(each.getKey(), topic, each.getValue(), sample))
                .toList();
    }

    private static void add(PostScore post, String name, String label, String subject, ZoneId zone, Counts counts) {
        Stream.concat(Stream.of(Topic.ALL), post.topics().stream())
                .filter(topic ->
                        !name.equals(Annotation.THEME) || post.on(topic).sentiment() == Sentiment.NEGATIVE)
                .forEach(topic -> {
                    counts.topics.computeIfAbsent(topic, any -> new HashMap<>()).merge(label, 1L, Long::sum);
                    if (topic.equals(subject) && !post.undated()) {
                        counts.days
                                .computeIfAbsent(
                                        LocalDate.ofInstant(Instant.ofEpochMilli(post.time()), zone)
                                                .toString(),
                                        any -> new HashMap<>())
                                .merge(label, 1L, Long::sum);
                    }
                });
    }

    private static ThemeTable of(String name, String topic, Counts counts, double sample) {
        Map<String, Long> own = counts.topics.getOrDefault(topic, Map.of());
        List<String> labels = counts.topics.getOrDefault(Topic.ALL, own).keySet().stream()
                .sorted(Comparator.comparing((String label) -> -own.getOrDefault(label, 0L))
                        .thenComparing(label -> label))
                .limit(MOST_LABELS)
                .toList();
        Function<Map.Entry<String, Map<String, Long>>, Row> row = each -> {
            double posts = (double)
                    each.getValue().values().stream().mapToLong(Long::longValue).sum();
            return new Row(
                    each.getKey(),
                    Math.round(posts / sample),
                    labels.stream()
                            .map(label -> (double) each.getValue().getOrDefault(label, 0L) / posts)
                            .toList());
        };
        return new ThemeTable(
                name,
                topic,
                labels,
                counts.topics.entrySet().stream()
                        .map(row)
                        .sorted(Comparator.comparing(each -> !each.name.equals(Topic.ALL)))
                        .toList(),
                counts.days.entrySet().stream()
                        .skip(Math.max(0, counts.days.size() - MOST_DAYS))
                        .map(row)
                        .toList(),
                sample);
    }

    @JsonProperty
    public String title() {
        return name.equals(Annotation.THEME) ? "What the complaints are about" : "The posts by " + Wording.name(name);
    }

    @JsonProperty
    public String caption() {
        return (name.equals(Annotation.THEME)
                        ? "Each row divides the posts that the model calls negative by their theme."
                        : "Each row divides its posts by their label.")
                + (topic.equals(Topic.ALL) ? "" : " The days are those of " + Wording.name(topic) + ".")
                + (sample < 1
                        ? String.format(
                                Locale.ROOT, " The figures are estimates from %.1f%% of the posts.", 100 * sample)
                        : "");
    }

    /** Says what the complaints are most often about, if these are themes. */
    public Optional<String> lead() {
        return byTopic.stream()
                .filter(row -> name.equals(Annotation.THEME) && row.name.equals(topic) && row.posts >= LEAST_POSTS)
                .findAny()
                .map(row -> IntStream.range(0, labels.size())
                        .filter(i -> !labels.get(i).equals(Themes.OTHER) && row.shares.get(i) > 0)
                        .limit(3)
                        .mapToObj(i ->
                                String.format(Locale.ROOT, "“%s” (%.0f%%)", labels.get(i), 100 * row.shares.get(i)))
                        .toList())
                .filter(named -> !named.isEmpty())
                .map(named ->
                        "The posts that the model calls negative are most often about " + Wording.list(named, 3) + ".");
    }

    /** Returns a row for each cell of its two tables. */
    public Stream<ObjectNode> cells() {
        return Stream.concat(
                byTopic.stream().flatMap(row -> cells(row, row.name, null)),
                byDay.stream().flatMap(row -> cells(row, topic, row.name)));
    }

    private Stream<ObjectNode> cells(Row row, String ofTopic, @Nullable String day) {
        return IntStream.range(0, labels.size()).mapToObj(i -> JsonNodeFactory.instance
                .objectNode()
                .put("annotation", name)
                .put("label", labels.get(i))
                .put("topic", ofTopic)
                .put("day", day)
                .put("posts", Math.round((double) row.posts * row.shares.get(i)))
                .put("share", row.shares.get(i)));
    }
}
