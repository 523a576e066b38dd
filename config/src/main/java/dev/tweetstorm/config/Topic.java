package dev.tweetstorm.config;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.text.Digest;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A subject whose mood is followed. Its posts are those that match its query. A corpus's standing exclusion is a topic too, with a name that no
 * other can have.
 */
public record Topic(String name, String query) {
    /** The topic of every post. */
    public static final String ALL = "all";

    public static final String EXCLUSION = "-";
    public static final String PREFIX = "topics.";

    private static final int MOST = 200;
    private static final Setting<List<String>> QUERY = new Setting<>(PREFIX, "", text -> {
        if (Query.alternatives(text).isEmpty()) {
            throw new IllegalArgumentException("a query, such as @acme,#acme");
        }
        Query.parse(text, Query.Dialect.TOPIC);
        return Query.alternatives(text);
    });

    /** Returns the setting that a key such as {@code topics.acme} stands for. */
    static Optional<Setting<?>> field(String key) {
        return key.matches("topics\\.(?!(?i)all$)[A-Za-z0-9][\\w-]{0,39}") ? Optional.of(QUERY) : Optional.empty();
    }

    public Query parsed() {
        return Query.parse(query, Query.Dialect.TOPIC);
    }

    /** Adds a {@code --track NAME=QUERY} argument to the values. A word alone is both the name and the query. */
    public static void track(String argument, Map<String, String> values) {
        String[] parts = argument.split("=", 2);
        values.merge(
                PREFIX + (parts.length == 2 ? parts[0].strip() : argument.replaceAll("^[#@$]|\\*$", "")),
                parts[parts.length - 1],
                (before, more) -> before + "," + more);
    }

    /** Returns each topic's name and then its query, as they travel in a tuple and come from a source's storage. */
    public static List<String> flat(List<Topic> topics) {
        return topics.stream()
                .flatMap(topic -> Stream.of(topic.name, topic.query))
                .toList();
    }

    public static List<Topic> ofFlat(List<String> flat) {
        return IntStream.range(0, flat.size() / 2)
                .mapToObj(i -> new Topic(flat.get(2 * i), flat.get(2 * i + 1)))
                .toList();
    }

    /** Returns a finder whose queries have the numbers of these topics. */
    public static MentionFinder mentionsOf(List<Topic> topics) {
        return new MentionFinder(
                topics.stream().map(Topic::parsed).toList(),
                topics.stream().map(Topic::name).toList());
    }

    public static String digestOf(List<Topic> topics) {
        Digest digest = new Digest();
        topics.forEach(topic -> digest.add(topic.name).add(topic.query));
        return digest.finish().substring(0, 12);
    }

    /** Returns what is stored with posts to tell how they were tagged: with which topics, and by which rules of matching. */
    public static String taggingOf(List<Topic> topics) {
        return Tokens.VERSION + (topics.isEmpty() ? "" : digestOf(topics));
    }

    /** Formats the topics in the syntax of {@code --track}. */
    public static String describe(List<Topic> topics) {
        return topics.isEmpty()
                ? "none"
                : topics.stream()
                        .map(topic -> (topic.name.equals(EXCLUSION)
                                        ? "leaving out "
                                        : topic.name.replace("+", "annotating ") + "=")
                                + topic.query)
                        .collect(joining("; "));
    }

    /** Returns the tracked topics, sorted by name. */
    public static List<Topic> all(Settings settings) {
        List<Topic> topics = settings.under(PREFIX).entrySet().stream()
                .map(each -> new Topic(each.getKey(), String.join(",", Query.alternatives(each.getValue()))))
                .toList();
        if (topics.size() > MOST) {
            throw new UsageException("there can be " + MOST + " topics at most, not " + topics.size());
        }
        if (topics.isEmpty() && settings.get(Keys.ONLY_TRACKED)) {
            throw new UsageException("--only-tracked needs a topic, as with --track acme=@acme,#acme");
        }
        return topics;
    }
}
