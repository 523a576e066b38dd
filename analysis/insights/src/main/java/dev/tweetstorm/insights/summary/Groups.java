package dev.tweetstorm.insights.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.Estimates;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.tweets.CheckedLabel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tallies of each topic and group, in a span and in the period before it. */
final class Groups {
    static final Comparator<SummaryRow> IN_ORDER =
            Comparator.comparing(SummaryRow::group, Comparator.nullsLast(Comparator.naturalOrder()));
    static final Comparator<SummaryRow> LARGEST_FIRST =
            Comparator.comparing((SummaryRow row) -> -row.posts()).thenComparing(IN_ORDER);

    private record Key(String topic, @Nullable String group) {}

    private final Figures figures;
    private final Set<String> topics;
    private final Map<Key, Tally> now = new HashMap<>();
    private final Map<Key, Tally> before = new HashMap<>();

    /** This counts each post once, however many groups it is in. */
    private final Map<String, Tally> totals = new HashMap<>();

    private final Set<String> models = new TreeSet<>();

    Groups(Figures figures) {
        this.figures = figures;
        topics = Stream.concat(Stream.of(Topic.ALL), figures.corpus().topicNames().stream())
                .collect(toSet());
    }

    void add(String topic, @Nullable String group, boolean isBefore, Tally posts, List<String> labelledBy) {
        addToEach(topic, Stream.ofNullable(group).toList(), isBefore, posts, labelledBy);
    }

    /** Posts that are in no group get a row of their own. */
    void addToEach(String topic, List<String> groups, boolean isBefore, Tally posts, List<String> labelledBy) {
        if (!topics.contains(topic)) {
            return;
        }
        for (int i = 0; i < Math.max(1, groups.size()); i++) {
            (isBefore ? before : now)
                    .computeIfAbsent(new Key(topic, groups.isEmpty() ? null : groups.get(i)), key -> new Tally())
                    .add(posts);
        }
        if (!isBefore) {
            totals.computeIfAbsent(topic, key -> new Tally()).add(posts);
        }
        models.addAll(labelledBy);
    }

    /** Returns the rows of all posts, and then those of each topic, from the one with the most posts on. */
    Summary summary(
            Comparator<SummaryRow> withinTopic,
            Predicate<@Nullable String> hasBefore,
            BiPredicate<String, @Nullable String> isComparable,
            List<String> notes) {
        Map<Key, Long> voices = new HashMap<>();
        now.forEach((key, posts) -> voices.merge(
                new Key("", key.group), key.topic.equals(Topic.ALL) ? 0 : posts.withUnlabelled(), Long::sum));
        boolean isChosenByVerdict = figures.choosesByVerdict();
        now.values().forEach(posts -> posts.isChosenByVerdict = isChosenByVerdict);
        List<SummaryRow> rows = new ArrayList<>();
        now.forEach((key, posts) -> rows.add(new SummaryRow(
                key.topic,
                key.group,
                posts,
                voices.getOrDefault(new Key("", key.group), 0L),
                hasBefore.test(key.group) ? before.getOrDefault(key, new Tally()) : null,
                isComparable.test(key.topic, key.group))));
        rows.sort(Comparator.comparing((SummaryRow row) -> !row.topic().equals(Topic.ALL))
                .thenComparing(row -> -total(row.topic()).withUnlabelled())
                .thenComparing(SummaryRow::topic)
                .thenComparing(withinTopic));
        List<String> all = new ArrayList<>(notes);
        figures.leftOut(total(Topic.ALL)).ifPresent(all::add);
        long unlabelled = total(Topic.ALL).others.unlabelled();
        if (unlabelled > 0) {
            all.add(String.format(
                    Locale.ROOT,
                    "The shares and moods are without the %,d %s that the model could not label.",
                    unlabelled,
                    unlabelled == 1 ? "post" : "posts"));
        }
        wholePostsNote().ifPresent(all::add);
        all.addAll(basisNotes(rows));
        if (models.size() > 1) {
            all.add("These posts were labelled by " + models.size()
                    + " models, so a difference between them may be the models' own.");
        }
        return new Summary(rows, all, models);
    }

    private List<String> basisNotes(List<SummaryRow> rows) {
        List<SummaryRow> labelled =
                rows.stream().filter(row -> row.total().posts() > 0).toList();
        long checked =
                labelled.stream().filter(row -> row.estimates().isChecked()).count();
        String own = " the model's own, and their intervals "
                + (figures.choosesByVerdict()
                        ? "take in every value, as the posts were chosen by its verdict"
                        : "allow for its error on topics that it has not seen")
                + ". To narrow them, label a random sample: " + RandomSample.commandFor(figures.corpus());
        List<String> notes = new ArrayList<>();
        int labels = totals.values().stream()
                .mapToInt(total -> total.sample().size())
                .max()
                .orElse(0);
        if (checked > 0) {
            notes.add("The shares and moods are corrected by people's labels of " + Wording.count(labels, "random post")
                    + ". A corrected mood is the share positive less the share negative.");
            long irrelevant = total(Topic.ALL).sample().stream()
                    .filter(post -> post.label() == CheckedLabel.IRRELEVANT)
                    .count();
            if (irrelevant > 0) {
                notes.add(String.format(
                        Locale.ROOT,
                        "Of those, %,d were not relevant. The shares and moods are without such posts, and the numbers of posts include them.",
                        irrelevant));
            }
        }
        if (rows.stream()
                .anyMatch(row -> row.moodChange().isPresent()
                        && !row.isChangeChecked()
                        && (row.estimates().isChecked()
                                || Estimates.of(requireNonNull(row.before())).isChecked()))) {
            notes.add("Where only one of two periods has a sample, the change in mood is that of the model's scores.");
        }
        if (checked < labelled.size()) {
            notes.add((checked > 0
                            ? "Where a row has too few of those, or too many posts that came after them, its figures are"
                            : labels > 0
                                    ? "The sample has too few of these posts, or too many came after it. So the shares and moods are"
                                    : "The shares and moods are")
                    + own);
        }
        return notes;
    }

    /** Says so if topics that have a name count posts with their whole sentiment. A few have the same score for both by chance. */
    private Optional<String> wholePostsNote() {
        List<Topic> tracked = figures.corpus().topics();
        MentionFinder mentions = Topic.mentionsOf(tracked);
        Tally named = new Tally();
        IntStream.range(0, tracked.size())
                .filter(mentions::hasNames)
                .forEach(topic -> named.add(total(tracked.get(topic).name())));
        long whole = named.posts() - named.others.targeted();
        if (whole <= named.posts() / 50) {
            return Optional.empty();
        }
        return Optional.of(
                whole == named.posts()
                        ? "The topics' moods are of whole posts, and not of what those say about each topic. A model that knows targets, as default does, gives that where a post names the topic."
                        : String.format(
                                Locale.ROOT,
                                "About %.0f%% of the topics' posts count with the mood of the whole post, as they do not name the topic or were labelled by a model that knows no targets.",
                                100.0 * whole / (double) named.posts()));
    }

    private Tally total(String topic) {
        return totals.getOrDefault(topic, new Tally());
    }
}
