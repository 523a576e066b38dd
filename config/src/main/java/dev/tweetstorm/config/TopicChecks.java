package dev.tweetstorm.config;

import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.search.Operators;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Checks what topics refer to. The syntax of each has been checked with its setting. */
public final class TopicChecks {
    private TopicChecks() {}

    /** @throws UsageException if one refers to a topic that is not there, or through others to itself */
    public static void requireSound(List<Topic> rules) {
        List<Topic> topics =
                rules.stream().filter(rule -> !Annotation.isRule(rule)).toList();
        List<String> names = topics.stream()
                .map(Topic::name)
                .filter(name -> !name.equals(Topic.EXCLUSION))
                .toList();
        Map<String, Set<String>> needs = new TreeMap<>();
        for (Topic topic : topics) {
            Set<String> own = needs.computeIfAbsent(topic.name(), name -> new HashSet<>());
            Query.parse(
                    topic.query(),
                    Query.Dialect.TOPIC,
                    term -> {
                        if (term instanceof Query.Attribute other
                                && other.key() == Query.Key.TOPIC
                                && !other.value().equals(Topic.ALL)) {
                            own.add(other.value());
                            return names.contains(other.value())
                                    ? Optional.empty()
                                    : Optional.of(Operators.noTopic(other.value(), names));
                        }
                        return term.uses(Query.Attribute.EXCLUDED)
                                ? Optional.of(term + " is for searches and filters")
                                : Optional.empty();
                    },
                    remark -> {});
        }
        for (int before = -1; before != needs.size(); ) {
            before = needs.size();
            needs.values().removeIf(own -> Collections.disjoint(own, needs.keySet()));
        }
        if (!needs.isEmpty()) {
            throw new UsageException(
                    "a topic cannot depend on itself, as " + String.join(" and ", needs.keySet()) + " would");
        }
    }

    /** Checks the topics that a run names against what the run keeps. */
    public static void requireKept(List<Topic> named, Settings run, Consumer<String> remarks) {
        List<String> kept = Stream.concat(
                        run.readOptions().keep().stream(),
                        run.get(Keys.ANNOTATE).stream().map(Annotation::name))
                .toList();
        for (Topic topic : named) {
            Query.parse(
                    topic.query(),
                    Query.Dialect.TOPIC,
                    term -> term instanceof Query.Comparison field
                                    && field.count() == null
                                    && !kept.containsAll(ReadOptions.KEEP_ALL)
                                    && !KeptField.mayBeAmong(field.name(), kept)
                            ? Optional.of(Operators.noField(field.name(), kept))
                            : Optional.empty(),
                    remark -> remarks.accept("Topic " + topic.name() + ": " + remark));
        }
        if ((!run.get(Keys.TO).isEmpty() || run.get(Keys.ONLY_TRACKED))
                && Topic.all(run).stream().anyMatch(topic -> topic.parsed().uses(Query.Attribute.COPY))) {
            throw new UsageException(
                    "is:copy is known only once posts are stored, so a topic cannot have it with --to or --only-tracked");
        }
    }
}
