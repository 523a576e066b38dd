package dev.tweetstorm.insights.summary;

import dev.tweetstorm.config.CalendarUnit;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.PostDates;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that compare a corpus's topics in a span. The command, the report and the dashboard all show these.
 *
 * @param notes what a reader should know beside the rows
 * @param models those that labelled its posts
 */
public record Summary(List<SummaryRow> rows, List<String> notes, Set<String> models) {
    /** The corpus covers a period if it lacks no more than one part in this many. */
    private static final int SLACK = 50;

    /** Asks for a summary. An open end is the first or the last time that a post can have. */
    public record Question(
            Figures figures, ZoneId zone, long from, long to, PostDates dates, Coverage coverage, RandomSample sample) {
        public static Question of(Figures figures, ZoneId zone, long from, long to) throws IOException {
            return new Question(
                    figures,
                    zone,
                    from,
                    to,
                    PostDates.of(figures),
                    new Events(figures).coverage(from, to),
                    RandomSample.of(figures));
        }

        /** Returns the question with each open end moved to the corpus's first or last post that is no stray. */
        public Question withoutStrays() {
            return new Question(
                    figures,
                    zone,
                    from <= TimeSpans.FIRST_TIME ? dates.startFor(to) : from,
                    to >= TimeSpans.LAST_TIME ? dates.endFor(from) : to,
                    dates,
                    coverage,
                    sample);
        }

        /** Gives a row for all posts and one for each topic. */
        public Summary byTopic() throws IOException {
            Before before = before();
            Groups groups = new Groups(figures);
            sample.forEach(
                    figures,
                    LongStream.of(before.start, from, to).distinct().toArray(),
                    (topic, time, posts, models) -> groups.add(topic, null, time < from, posts, models));
            Stream.concat(Stream.of(Topic.ALL), figures.corpus().topicNames().stream())
                    .forEach(topic -> groups.add(topic, null, false, new Tally(), List.of()));
            return summary(groups, before);
        }

        /** Gives a row for each topic and each value that its posts have. A post with several values counts in each. */
        public Summary by(Grouping grouping) throws IOException {
            Before before = before();
            Groups groups = new Groups(figures);
            Function<Searchable, Figures.Taker> takers = post -> {
                List<String> values = grouping.valuesIn(post);
                return (topic, time, posts, models) -> groups.addToEach(topic, values, time < from, posts, models);
            };
            figures.forEachPost(
                    before.start,
                    to,
                    grouping.fields(),
                    (score, post) -> Figures.give(score, sample.markingLater(takers.apply(post))));
            sample.forEachLabel(figures, before.start, to, grouping.fields(), takers);
            return summary(groups, before);
        }

        /** Gives a row for each topic and period that has posts, named by its first day. It is compared with the whole period before it. */
        public Summary by(CalendarUnit period) throws IOException {
            Groups groups = new Groups(figures);
            long start = from <= TimeSpans.FIRST_TIME
                    ? from
                    : Math.max(TimeSpans.FIRST_TIME + 1, millis(period.start(day(from), -1)));
            LongStream.Builder cuts = LongStream.builder().add(start).add(from).add(to);
            // An interval of the trends can lie across midnight only where there are posts.
            for (Posts.Summary all : figures.store().posts().summaries()) {
                if (all.corpus().equals(figures.corpus().id())) {
                    long last = Math.min(to, Instant.parse(all.latest()).toEpochMilli());
                    Stream.iterate(
                                    period.start(
                                            day(Math.max(
                                                    start,
                                                    Instant.parse(all.earliest())
                                                            .toEpochMilli())),
                                            0),
                                    first -> millis(first) <= last,
                                    first -> period.start(first, 1))
                            .mapToLong(this::millis)
                            .filter(cut -> cut > start)
                            .forEach(cuts::add);
                }
            }
            sample.forEach(figures, cuts.build().sorted().distinct().toArray(), (topic, time, posts, models) -> {
                if (time >= from) {
                    groups.add(
                            topic,
                            time == Figures.UNDATED
                                    ? null
                                    : period.start(day(time), 0).toString(),
                            false,
                            posts,
                            models);
                }
                groups.add(topic, period.start(day(time), 1).toString(), true, posts, List.of());
            });
            BiPredicate<String, @Nullable String> isComparable = (topic, group) -> {
                LocalDate first = group == null ? null : LocalDate.parse(group);
                return first != null
                        && from <= millis(first)
                        && millis(period.start(first, 1)) <= to
                        && covers(topic, millis(period.start(first, -1)), millis(period.start(first, 1)));
            };
            return groups.summary(Groups.IN_ORDER, Objects::nonNull, isComparable, notes(Stream.empty()));
        }

        private List<String> notes(Stream<String> more) {
            boolean areUnequal = coverage.in(null, from, to).stream()
                    .anyMatch(hole -> !hole.topic().equals(Topic.ALL));
            return Stream.of(
                            more,
                            dates.undatedNote(from, to).stream(),
                            coverage.notes(null, from, to, zone).stream(),
                            Stream.of("So the topics' rows are not all of the same time.")
                                    .filter(note -> areUnequal))
                    .flatMap(notes -> notes)
                    .toList();
        }

        /** The period before starts at {@code start}, and the span ends at {@code end}. */
        private record Before(long start, long end) {}

        /** The period before is as long by the clock as the span, which ends with the corpus's last post if it is open. */
        private Before before() {
            long end = to < TimeSpans.LAST_TIME ? to : dates.to();
            if (dates.isEmpty() || end <= from || dates.from() >= from) {
                return new Before(from, end);
            }
            LocalDateTime first = local(from);
            long start = first.minus(Duration.between(first, local(end)))
                    .atZone(zone)
                    .toInstant()
                    .toEpochMilli();
            return new Before(Math.max(TimeSpans.FIRST_TIME + 1, Math.min(from - 1, start)), end);
        }

        private Summary summary(Groups groups, Before before) {
            String note = "The period before is " + Wording.moment(before.start, zone) + " to "
                    + Wording.moment(from, zone) + "."
                    + (covers(Topic.ALL, before.start, before.end)
                            ? ""
                            : " Numbers of posts are compared only where both periods were collected throughout.");
            return groups.summary(
                    Groups.LARGEST_FIRST,
                    group -> before.start < from,
                    (topic, group) -> covers(topic, before.start, before.end),
                    notes(Stream.of(note).filter(any -> before.start < from)));
        }

        private boolean covers(String topic, long start, long end) {
            long slack = (end - start) / 2 / SLACK;
            return dates.from() <= start + slack
                    && end - slack <= dates.to()
                    && coverage.isSteady(topic, start, end, slack);
        }

        private LocalDateTime local(long time) {
            return LocalDateTime.ofInstant(Instant.ofEpochMilli(time), zone);
        }

        private LocalDate day(long time) {
            return local(time).toLocalDate();
        }

        private long millis(LocalDate day) {
            return day.atStartOfDay(zone).toInstant().toEpochMilli();
        }
    }
}
