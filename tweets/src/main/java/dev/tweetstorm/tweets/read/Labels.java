package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Says which sentiment each label in a set of tweets stands for. */
public final class Labels {
    static final Map<String, Sentiment> SENTIMENT140 =
            Map.of("0", Sentiment.NEGATIVE, "2", Sentiment.NEUTRAL, "4", Sentiment.POSITIVE);

    private static final Map<String, Sentiment> SIGNED =
            Map.of("-1", Sentiment.NEGATIVE, "0", Sentiment.NEUTRAL, "1", Sentiment.POSITIVE);

    private static final Pattern IRRELEVANT = Pattern.compile("irr|irrelevant|not[ _-]?relevant|off[ _-]?topic");

    private static final Map<String, Sentiment> USUAL = Sentiment.classes(3).stream()
            .flatMap(each -> Stream.of(
                    Map.entry(each.label(), each), Map.entry(each.label().substring(0, 3), each)))
            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));

    private final Map<String, Sentiment> meanings = new HashMap<>(USUAL);

    /** Knows the usual words, and what the user says that labels mean. */
    public Labels(Map<String, Sentiment> given) {

        given.forEach((label, sentiment) -> meanings.put(normal(label), sentiment));
    }

    /**
     * Numeric labels are recognized only on two unambiguous scales: 0, 2 and 4, and −1, 0 and 1.
     *
     * @param given what the user says that labels mean
     * @throws UserException if a label's meaning is not clear
     */
    public Labels(String source, List<Tweets> tweets, Map<String, Sentiment> given) {
        this(
                source,
                tweets.stream()
                        .flatMap(part -> IntStream.range(0, part.size()).mapToObj(row -> part.get(Field.LABEL, row)))
                        .collect(Collectors.toSet()),
                given);
    }

    public Labels(String source, Set<String> labels, Map<String, Sentiment> given) {
        this(given);
        Set<String> open = new TreeSet<>(labels.stream().map(Labels::normal).toList());
        open.remove("");
        if (open.isEmpty()) {
            throw new UserException(source
                    + (labels.isEmpty()
                            ? " has no tweets"
                            : " has no labels; name their column with " + Role.LABEL.flag()));
        }
        open.removeIf(
                label -> USUAL.containsKey(label) || IRRELEVANT.matcher(label).matches() || isMissing(label));
        if (open.contains("4") && SENTIMENT140.keySet().containsAll(open)) {
            SENTIMENT140.forEach(meanings::putIfAbsent);
        }
        if (open.contains("-1") && SIGNED.keySet().containsAll(open)) {
            SIGNED.forEach(meanings::putIfAbsent);
        }
        open.removeAll(meanings.keySet());
        if (!open.isEmpty()) {
            throw new UserException(source + ": cannot tell what the labels "
                    + open.stream().limit(5).toList()
                    + " mean; say so with --labels, as in --labels 0=negative,1=positive");
        }
    }

    /** Returns the tweet's label, or unknown if it has none. */
    public Sentiment of(Tweets tweets, int row) {
        return of(tweets.get(Field.LABEL, row));
    }

    public Sentiment of(String label) {
        return meanings.getOrDefault(normal(label), Sentiment.UNKNOWN);
    }

    /** Returns what a person meant by a label, if that is known. */
    public Optional<CheckedLabel> checked(String label) {
        return of(label) != Sentiment.UNKNOWN
                ? Optional.of(CheckedLabel.valueOf(of(label).name()))
                : Optional.of(CheckedLabel.IRRELEVANT)
                        .filter(any -> IRRELEVANT.matcher(normal(label)).matches());
    }

    /** Returns whether a cell says that there is no label. */
    public static boolean isMissing(String label) {
        return label.isBlank() || Records.NO_VALUE.stream().anyMatch(label.strip()::equalsIgnoreCase);
    }

    public Map<String, Sentiment> meanings() {
        return meanings;
    }

    /** Returns the posts with their labels as {@link Field#CHECKED}. {@code unclear} is given each label whose meaning is not known. */
    public Tweets asChecked(Tweets tweets, Consumer<String> unclear) {
        if (tweets.column(Field.LABEL).isBlank()) {
            return tweets;
        }
        List<String> checks = new ArrayList<>();
        for (int row = 0; row < tweets.size(); row++) {
            String label = tweets.get(Field.LABEL, row);
            checks.add(checked(label)
                    .map(known ->
                            "{\"label\":\"" + known.word() + "\",\"how\":\"" + CheckedLabel.Choice.INPUT.word() + "\"}")
                    .orElse(""));
            if (checks.get(row).isEmpty() && !isMissing(label)) {
                unclear.accept(label);
            }
        }
        return tweets.with(Field.CHECKED, TextColumn.of(checks));
    }

    private static String normal(String label) {
        String text = label.strip().toLowerCase(Locale.ROOT);
        return text.endsWith(".0") || text.endsWith(",0") ? text.substring(0, text.length() - 2) : text;
    }
}
