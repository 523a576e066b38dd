package dev.tweetstorm.store.model;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.tweets.faults.UsageException;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a corpus remembers of its runs' settings.
 *
 * @param id its name
 * @param removed the names of topics that were removed or got another query. What its posts have under those names may be out of date
 * @param exclude the query of the posts that its figures leave out, as it was typed
 * @param seconds the trends' interval
 * @param retention in milliseconds, or 0 for none
 * @param model null until a run or a rescore has noted it
 */
public record Corpus(
        String id,
        List<Topic> topics,
        List<String> removed,
        @Nullable String exclude,
        List<String> keep,
        long seconds,
        Keys.Filter filter,
        double correlation,
        long retention,
        @Nullable ModelChoice model,
        List<Annotation> annotations) {
    public Corpus {
        annotations = requireNonNullElse(annotations, List.of());
    }

    /**
     * A bundled model goes by its name, and any other by its id.
     *
     * @param second the model to which {@code share} of the posts are escalated, or empty
     */
    public record ModelChoice(String first, String second, double share) {
        public static final ModelChoice DEFAULT = new ModelChoice(Settings.DEFAULTS.get(Keys.MODEL), "", 0);

        /** Returns whether a stored post's model is one that comes with Tweetstorm. */
        public static boolean isBundled(String id) {
            return id.matches("(default|thesis)@\\p{XDigit}+");
        }
    }

    /** Returns a corpus that has had no run, and so has no trends yet. */
    public static Corpus named(String name) {
        return new Corpus(
                name,
                List.of(),
                List.of(),
                null,
                List.of(),
                Settings.DEFAULTS.get(Keys.INTERVAL).toSeconds(),
                Keys.Filter.OFF,
                Settings.DEFAULTS.get(Keys.CORRELATION),
                0,
                null,
                List.of());
    }

    /** Returns the corpus as these settings change it. Topics and kept fields add to its own, and trends that it has are never turned off. */
    public Corpus with(Settings settings) {
        Map<String, Topic> all = new TreeMap<>();
        Stream.concat(topics.stream(), Topic.all(settings).stream()).forEach(topic -> all.put(topic.name(), topic));
        List<String> kept = settings.isSet(Keys.KEEP) && settings.get(Keys.KEEP).isEmpty() ? List.of() : keep;
        boolean newFilter = filter == Keys.Filter.OFF
                || (settings.isSet(Keys.FILTER) && settings.get(Keys.FILTER) != Keys.Filter.OFF);
        Corpus changed = new Corpus(
                id,
                List.copyOf(all.values()),
                removedAnd(topics.stream()
                        .filter(topic -> !all.containsValue(topic))
                        .map(Topic::name)
                        .toList()),
                exclude,
                Stream.concat(kept.stream(), settings.readOptions().keep().stream())
                        .distinct()
                        .toList(),
                settings.isSet(Keys.INTERVAL) ? settings.get(Keys.INTERVAL).toSeconds() : seconds,
                newFilter ? settings.get(Keys.FILTER) : filter,
                settings.isSet(Keys.CORRELATION) ? settings.get(Keys.CORRELATION) : correlation,
                settings.isSet(Keys.RETENTION)
                        ? settings.get(Keys.RETENTION).map(Duration::toMillis).orElse(0L)
                        : retention,
                model,
                annotations);
        for (Annotation annotation : settings.get(Keys.ANNOTATE)) {
            changed = changed.annotating(annotation.absolute());
        }
        var unusedIfNotTooMany = Topic.all(changed.appliedTo(settings));
        return changed;
    }

    /** A topic that refers to another has that one's names, so it changes with it. */
    private List<String> removedAnd(List<String> changed) {
        Stream<String> dependent = topics.stream()
                .filter(topic -> !changed.isEmpty() && topic.parsed().uses(Query.Key.TOPIC))
                .map(Topic::name);
        return Stream.of(removed.stream(), changed.stream(), dependent)
                .flatMap(names -> names)
                .distinct()
                .toList();
    }

    /** Returns the corpus as it is once all of its posts have its present rules. */
    public Corpus withNothingOutdated() {
        List<String> present = rules().stream().map(Topic::name).toList();
        return new Corpus(
                id,
                topics,
                removed.stream().filter(name -> !present.contains(name)).toList(),
                exclude,
                keep,
                seconds,
                filter,
                correlation,
                retention,
                model,
                annotations);
    }

    /** @throws UsageException if it has no such topic */
    public Corpus without(List<String> names) {
        names.forEach(this::requireTopic);
        return new Corpus(
                id,
                topics.stream().filter(topic -> !names.contains(topic.name())).toList(),
                removedAnd(names),
                exclude,
                keep,
                seconds,
                filter,
                correlation,
                retention,
                model,
                annotations);
    }

    public Corpus retaining(Optional<Duration> age) {
        return new Corpus(
                id,
                topics,
                removed,
                exclude,
                keep,
                seconds,
                filter,
                correlation,
                age.map(Duration::toMillis).orElse(0L),
                model,
                annotations);
    }

    public Corpus scoredBy(ModelChoice choice) {
        return new Corpus(
                id, topics, removed, exclude, keep, seconds, filter, correlation, retention, choice, annotations);
    }

    public Corpus excluding(@Nullable String query) {
        return new Corpus(
                id, topics, removed, query, keep, seconds, filter, correlation, retention, model, annotations);
    }

    /** Returns the corpus with this in place of any annotation of the same name. */
    public Corpus annotating(Annotation added) {
        if (annotations.contains(added)) {
            return this;
        }
        List<Annotation> all = Stream.concat(
                        annotations.stream().filter(each -> !each.name().equals(added.name())),
                        Stream.of(added).filter(each -> !each.model().equals(Annotation.OFF)))
                .sorted(Comparator.comparing(Annotation::name))
                .toList();
        List<String> outdated = Stream.concat(
                        removed.stream(),
                        annotation(added.name()).map(old -> old.asRule().name()).stream())
                .distinct()
                .toList();
        return new Corpus(id, topics, outdated, exclude, keep, seconds, filter, correlation, retention, model, all);
    }

    public Optional<Annotation> annotation(String name) {
        return annotations.stream().filter(each -> each.name().equals(name)).findAny();
    }

    /** Returns its topics, and its standing exclusion and its annotations as more. */
    public List<Topic> rules() {
        return Stream.of(
                        topics.stream(),
                        Stream.ofNullable(exclude)
                                .map(query -> new Topic(
                                        Topic.EXCLUSION,
                                        Query.parse(query, Query.Dialect.SEARCH).toString())),
                        annotations.stream().map(Annotation::asRule))
                .flatMap(rules -> rules)
                .toList();
    }

    public List<String> topicNames() {
        return topics.stream().map(Topic::name).toList();
    }

    private void requireTopic(String name) {
        if (!topicNames().contains(name)) {
            throw new UsageException("corpus " + id + " has no topic " + name + "; it has "
                    + (topics.isEmpty() ? "none" : String.join(", ", topicNames())));
        }
    }

    /** Returns the settings of a run on this corpus. */
    public Settings appliedTo(Settings settings) {
        Map<String, String> values = new HashMap<>(Map.of(
                Keys.KEEP_IF_PRESENT.key(),
                String.join(",", keep),
                Keys.INTERVAL.key(),
                seconds + "s",
                Keys.FILTER.key(),
                filter.name(),
                Keys.ANNOTATE.key(),
                annotations.stream().map(Annotation::toString).collect(joining(","))));
        topics.forEach(topic -> values.put(Topic.PREFIX + topic.name(), topic.query()));
        return settings.without(Topic.PREFIX).with(values);
    }

    /** Returns a value that is equal for posts that were tagged with the same topics. */
    public String tagging() {
        return Topic.taggingOf(rules());
    }

    /** Returns a value that is equal for trends that were counted in the same way. */
    public String counting() {
        return seconds + " " + filter + " " + correlation;
    }
}
