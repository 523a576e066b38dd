package dev.tweetstorm.insights.report;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.checked.Estimates;
import dev.tweetstorm.insights.checked.Interval;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Words the headline of one report. Each sentence claims only what the figures support. */
final class HeadlineWriter {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("EEEE d MMMM uuuu", Locale.ENGLISH);
    private static final int MOST_NAMED = 4;

    /** Gives each topic's sums over some spans of time. */
    interface Tallies {
        Map<String, Tally> in(List<long[]> spans) throws IOException;
    }

    private final List<String> sentences = new ArrayList<>();
    private final Map<String, SummaryRow> rows = new LinkedHashMap<>();
    private final Map<String, String> queries = new HashMap<>();
    private final Coverage coverage;
    private final Tallies tallies;
    private final ZoneId zone;
    private final long from;
    private final long to;

    HeadlineWriter(
            List<Topic> topics,
            List<SummaryRow> summary,
            Coverage coverage,
            Tallies tallies,
            ZoneId zone,
            long from,
            long to) {
        topics.forEach(topic -> queries.put(
                topic.name(),
                Utf8.withoutDirections(Utf8.shortened(topic.parsed().toString(), 80))));
        summary.forEach(row -> rows.put(row.topic(), row));
        this.coverage = coverage;
        this.tallies = tallies;
        this.zone = zone;
        this.from = from;
        this.to = to;
    }

    /**
     * @param own the topic that the report is about, or null if it compares all
     * @param days each topic's posts by day
     */
    Headline write(@Nullable String own, Function<String, NavigableMap<LocalDate, Tally>> days) throws IOException {
        List<String> topics = rows.keySet().stream()
                .filter(topic -> !topic.equals(Topic.ALL) && total(topic).posts() > 0)
                .toList();
        Stream.of(requireNonNullElse(own, Topic.ALL))
                .filter(topic -> Estimates.of(total(topic)).isChecked())
                .forEach(topic -> sentences.add(checkedShare(topic)));
        String subject =
                own != null ? own : topics.size() == 1 ? topics.get(0) : topics.isEmpty() ? Topic.ALL : worstOf(topics);
        if (own != null || topics.size() < 2) {
            sentences.add((subject.equals(Topic.ALL) ? "All posts" : introduced(subject)) + " had a mood of "
                    + figures(Estimates.of(total(subject)).forTests()) + byModel(Stream.of(total(subject))) + ".");
            againstThePeriodBefore(requireNonNull(rows.get(subject)));
            if (!subject.equals(Topic.ALL)) {
                againstRivals(
                        subject,
                        topics.stream().filter(topic -> !topic.equals(subject)).toList());
            }
        }
        Optional<LocalDate> day = worstDay(subject, days.apply(subject));
        if (rows.values().stream().noneMatch(row -> row.estimates().isChecked())
                && sentences.stream().anyMatch(sentence -> sentence.contains("±"))) {
            sentences.add("These moods are the model's, and ± allows for chance but not for its errors.");
        }
        return new Headline(sentences, subject, day);
    }

    private Tally total(String topic) {
        return requireNonNull(rows.get(topic)).total();
    }

    private String checkedShare(String topic) {
        Estimates estimates = Estimates.of(total(topic));
        Interval negative = estimates.share(Sentiment.NEGATIVE);
        boolean isExact = estimates.labels() >= total(topic).posts();
        return (isExact
                        ? String.format(Locale.ROOT, "%.0f%%", 100 * negative.value())
                        : String.format(
                                Locale.ROOT, "Between %.0f and %.0f%%", 100 * negative.low(), 100 * negative.high()))
                + " of the posts" + (topic.equals(Topic.ALL) ? "" : " on " + Wording.name(topic))
                + " are negative, going by people's labels of "
                + (isExact ? "them all" : Wording.count(estimates.labels(), "random post")) + ".";
    }

    /** In a report that has corrected figures, this marks those that are not. */
    private String byModel(Stream<Tally> compared) {
        return rows.values().stream().anyMatch(row -> row.estimates().isChecked())
                        && !compared.allMatch(each -> Estimates.of(each).isChecked())
                ? ", by the model's scores"
                : "";
    }

    private String introduced(String topic) {
        return "The topic " + Wording.name(topic) + " (" + queries.get(topic) + ")";
    }

    private static String figures(Tally tally) {
        return Wording.signed(tally.mood())
                + (tally.posts() < Ranking.LEAST_POSTS ? "" : String.format(Locale.ROOT, " ± %.2f", tally.margin()))
                + " over " + (tally.posts() < Ranking.LEAST_POSTS ? "only " : "")
                + Wording.count(tally.posts(), tally.others.unlabelled() > 0 ? "labelled post" : "post");
    }

    private static String named(List<String> topics, Function<String, Tally> tally) {
        return Wording.list(
                topics.stream()
                        .map(topic -> Wording.name(topic) + " (" + figures(tally.apply(topic)) + ")")
                        .toList(),
                MOST_NAMED);
    }

    private boolean isWhole(List<long[]> spans) {
        return spans.size() == 1 && spans.get(0)[0] == from && spans.get(0)[1] == to;
    }

    private Function<String, Tally> talliesIn(List<long[]> spans) throws IOException {
        if (isWhole(spans)) {
            return this::total;
        }
        Map<String, Tally> shared = spans.isEmpty() ? Map.of() : tallies.in(spans);
        return topic -> shared.getOrDefault(topic, new Tally());
    }

    /** Returns the topic that fared worst, or else all posts. */
    private String worstOf(List<String> topics) throws IOException {
        Ranking<String> overall = Ranking.of(topics, this::total);
        List<String> compared = overall.lowestFirst();
        List<long[]> shared = coverage.shared(compared, from, to);
        Function<String, Tally> counted = talliesIn(shared);
        Function<String, Tally> tally =
                counted.andThen(Estimates.commonBasis(compared.stream().map(counted)));
        String basis = byModel(compared.stream().map(counted));
        Ranking<String> ranking = Ranking.of(compared, tally);
        List<String> thin = compared.stream()
                .filter(topic -> !ranking.lowestFirst().contains(topic))
                .toList();
        String among =
                (isWhole(shared) || shared.isEmpty() ? "" : " in the time that the topics share, " + describe(shared))
                        + (ranking.lowestFirst().size() < topics.size() ? ", of those with enough posts" : "");
        if (compared.size() > 1 && shared.isEmpty()) {
            sentences.add("The topics share no time in which all of them were collected, so they are not ranked.");
        } else if (ranking.lowestFirst().size() < 2) {
            sentences.add("There are too few posts to rank the topics"
                    + (compared.size() > 1 ? " in the time that they share." : "."));
        } else if (ranking.worst().isPresent()) {
            String worst = ranking.worst().get();
            sentences.add(introduced(worst) + " fared worst" + among + ", with a mood of " + figures(tally.apply(worst))
                    + basis + ".");
        } else {
            sentences.add("The lowest mood" + (among.isEmpty() ? "" : among + ",") + " is too close to call between "
                    + named(ranking.close(), tally) + basis + ".");
        }
        if (!overall.tooFew().isEmpty()) {
            sentences.add(named(overall.tooFew(), this::total)
                    + (overall.tooFew().size() == 1 ? " has" : " have") + " too few posts to be ranked.");
        }
        if (!thin.isEmpty() && ranking.lowestFirst().size() > 1) {
            sentences.add(Wording.list(thin.stream().map(Wording::name).toList(), MOST_NAMED)
                    + (thin.size() == 1 ? " has" : " have") + " too few posts in that time.");
        }
        return ranking.worst().orElse(Topic.ALL);
    }

    private String describe(List<long[]> spans) {
        long start = spans.get(0)[0];
        long end = spans.get(spans.size() - 1)[1];
        return Stream.of(
                        start > from ? "from " + Wording.moment(start, zone) : "",
                        end < to ? "until " + Wording.moment(end, zone) : "",
                        spans.size() > 1 ? "without the gaps" : "")
                .filter(part -> !part.isEmpty())
                .collect(joining(" "));
    }

    private void againstThePeriodBefore(SummaryRow row) {
        if (row.compared().isEmpty()) {
            return;
        }
        Tally now = row.compared().get().get(0);
        Tally before = row.compared().get().get(1);
        String was = " the period before, at " + figures(before)
                + byModel(Stream.of(row.total(), requireNonNull(row.before())));
        sentences.add(
                Math.min(before.posts(), now.posts()) < Ranking.LEAST_POSTS
                        ? "There are too few posts to compare it with" + was + "."
                        : Math.min(now.chanceOfBeingBelow(before), before.chanceOfBeingBelow(now)) < Ranking.LEVEL / 2
                                ? "That is " + (now.mood() < before.mood() ? "lower" : "higher") + " than in" + was
                                        + "."
                                : "Against" + was + ", that is too close to call.");
    }

    /** Each rival is compared over the time that it shares with the topic. */
    private void againstRivals(String own, List<String> rivals) throws IOException {
        Map<String, List<String>> byVerdict = new TreeMap<>();
        for (String rival : rivals) {
            List<long[]> shared = coverage.shared(List.of(own, rival), from, to);
            Function<String, Tally> tally = talliesIn(shared);
            UnaryOperator<Tally> basis =
                    Estimates.commonBasis(Stream.of(own, rival).map(tally));
            Tally ours = basis.apply(tally.apply(own));
            Tally theirs = basis.apply(tally.apply(rival));
            double level = Ranking.LEVEL / (2 * rivals.size());
            boolean isThin = Math.min(ours.posts(), theirs.posts()) < Ranking.LEAST_POSTS;
            String verdict = shared.isEmpty()
                    ? "It shares no time of collection with %s."
                    : isThin
                            ? "There are too few posts to compare it with %s."
                            : ours.chanceOfBeingBelow(theirs) < level
                                    ? "It fared worse than %s."
                                    : theirs.chanceOfBeingBelow(ours) < level
                                            ? "It fared better than %s."
                                            : "It is too close to call against %s.";
            byVerdict
                    .computeIfAbsent(verdict, key -> new ArrayList<>())
                    .add(Wording.name(rival)
                            + (isThin
                                    ? ""
                                    : " (" + Wording.signed(theirs.mood())
                                            + (isWhole(shared)
                                                    ? ""
                                                    : " against its own " + Wording.signed(ours.mood())
                                                            + " in the time that they share")
                                            + byModel(Stream.of(own, rival).map(tally)) + ")"));
        }
        byVerdict.forEach(
                (verdict, names) -> sentences.add(verdict.replace("%s", Wording.list(names, 2 * MOST_NAMED))));
    }

    private Optional<LocalDate> worstDay(String subject, NavigableMap<LocalDate, Tally> days) {
        List<Tally> ranked = days.values().stream()
                .filter(day -> day.posts() >= Ranking.LEAST_POSTS)
                .toList();
        UnaryOperator<Tally> basis = Estimates.commonBasis(ranked.stream());
        Map<LocalDate, Tally> onBasis =
                days.entrySet().stream().collect(toMap(Map.Entry::getKey, day -> basis.apply(day.getValue())));
        Function<LocalDate, Tally> tally = day -> requireNonNull(onBasis.get(day));
        Ranking<LocalDate> ranking = Ranking.of(days.keySet(), tally);
        String whose = subject.equals(Topic.ALL) ? "For all posts, the" : "For " + Wording.name(subject) + ", the";
        String among = ranking.tooFew().isEmpty() ? "" : " of those with " + Ranking.LEAST_POSTS + " posts or more";
        if (ranking.worst().isPresent()) {
            sentences.add(whose + " worst day" + among + " was "
                    + DAY.format(ranking.worst().get()) + ", at "
                    + figures(tally.apply(ranking.worst().get())) + byModel(ranked.stream()) + ".");
        } else if (ranking.lowestFirst().size() > 1) {
            sentences.add(whose + " days with the lowest mood are too close to call.");
        } else if (ranking.lowestFirst().size() + ranking.tooFew().size() > 1) {
            sentences.add(whose + " days have too few posts to be ranked.");
        }
        return ranking.worst();
    }
}
