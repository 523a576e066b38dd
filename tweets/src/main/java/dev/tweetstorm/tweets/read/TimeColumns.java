package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.read.ReadOptions.DateOrder;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Chooses, among the columns that hold times, the one that says when each post was made. */
final class TimeColumns {
    /** Two spellings of one time differ by less than this, whatever their zones and even if one has only the day. */
    private static final long SAME_TIME = Duration.ofDays(2).toMillis();

    private static final long ONE_INSTANT = Duration.ofMinutes(1).toMillis();

    /** Collecting posts takes less time than writing them did, by at least this factor. */
    private static final int COLLECTING_IS_FASTER = 20;

    private static final Pattern OF_SOMETHING_ELSE =
            Pattern.compile("user|author|account|page|channel|profile|join|birth|retweet|quote|parent|video");

    /** The times are by row, and lack the rows that cannot be read. */
    private record Column(
            int place, String name, Map<Integer, Long> times, Dates.Precision precision, boolean isNumber) {
        long span() {
            LongSummaryStatistics all =
                    times.values().stream().mapToLong(Long::longValue).summaryStatistics();
            return all.getMax() - all.getMin();
        }

        boolean isOneInstant() {
            return times.size() > 1 && span() < ONE_INSTANT;
        }

        /** Returns whether this column looks like the time at which the posts of the other were collected. */
        boolean collects(Column other) {
            return times.size() > 1
                    && other.span() > (other.precision == Dates.Precision.DAY ? SAME_TIME : ONE_INSTANT)
                    && other.span() > COLLECTING_IS_FASTER * span()
                    && share(other, later -> later > 0) > 0.5;
        }

        boolean differsFrom(Column other) {
            return share(other, later -> Math.abs(later) > SAME_TIME) > 0.5 || collects(other) || other.collects(this);
        }

        /** Returns the share of the rows in which the time by which this column is later than the other passes the test. */
        double share(Column other, LongPredicate test) {
            return times.entrySet().stream()
                    .filter(time -> other.times.containsKey(time.getKey()))
                    .mapToInt(time -> test.test(time.getValue() - other.times.getOrDefault(time.getKey(), 0L)) ? 1 : 0)
                    .average()
                    .orElse(0);
        }
    }

    private TimeColumns() {}

    /**
     * Returns the column, or {@link Columns#NONE} if none fits or the evidence favours none.
     *
     * @param byNames the roles as the usual names give them
     * @param ids the id of each row's post
     */
    static int choose(Sample sample, Columns byNames, List<String> ids, DateOrder order) {
        int usual = byNames.of(Role.DATE);
        List<Integer> places = IntStream.range(0, sample.names().size())
                .filter(place -> place == usual || mayBeThePosts(sample, place))
                .boxed()
                .toList();
        if (places.isEmpty() || places.equals(List.of(usual))) {
            return usual;
        }
        List<Column> dated = places.stream()
                .map(place -> read(place, sample.names().get(place), cells(sample, byNames, place), order))
                .filter(column -> !column.times.isEmpty())
                .sorted(Comparator.comparing((Column column) -> column.place != usual)
                        .thenComparing(Column::precision, Comparator.reverseOrder())
                        .thenComparing(column -> !NameParts.namesThePost(column.name))
                        .thenComparing(Column::isNumber))
                .toList();
        Optional<Column> proven = dated.stream()
                .filter(column -> TweetClock.of(cells(sample, byNames, column.place), ids, order)
                        .isPresent())
                .min(Comparator.comparing(column -> Role.DATE.fit(column.name) < 0));
        List<Column> all =
                dated.stream().filter(column -> Role.DATE.fit(column.name) >= 0).toList();
        if (all.isEmpty()) {
            return proven.map(Column::place).orElse(usual);
        }
        // One instant for all posts is in doubt if any other column has earlier times, whatever its name.
        return proven.or(() -> favoured(all, usual)
                        .filter(best -> !best.isOneInstant() || dated.stream().noneMatch(best::collects)))
                .map(column -> withZone(column, all).place)
                .orElse(Columns.NONE);
    }

    private static boolean mayBeThePosts(Sample sample, int place) {
        String name = sample.names().get(place);
        return (Role.DATE.fit(name) >= 0
                        || !OF_SOMETHING_ELSE.matcher(Role.normal(name)).find())
                && sample.mostly(place, cell -> Dates.isDate(name, cell));
    }

    /** Returns a column's cells, joined with the time of day and the zone if those are in columns of their own. */
    static List<String> cells(Sample sample, Columns columns, int place) {
        return place == Columns.NONE || place != columns.of(Role.DATE)
                ? sample.column(place)
                : sample.rows().stream()
                        .map(row -> columns.date(cell -> cell == Columns.NONE ? "" : row.get(cell)))
                        .toList();
    }

    /** The time at which posts were collected is later than their own, and often has the more usual name. */
    private static Optional<Column> favoured(List<Column> all, int usual) {
        Column first = all.get(0);
        List<Column> rivals = all.stream()
                .filter(other -> first.differsFrom(other)
                        && (first.place != usual
                                || NameParts.namesThePost(other.name)
                                || first.share(other, later -> later > 0) > 0.5))
                .toList();
        if (rivals.isEmpty()) {
            return Optional.of(first);
        }
        List<Column> left = Stream.concat(Stream.of(first), rivals.stream()).toList();
        if (!left.stream().allMatch(Column::isOneInstant)) {
            left = left.stream()
                    .filter(column -> !column.isOneInstant() || NameParts.namesThePost(column.name))
                    .toList();
        }
        if (left.stream().anyMatch(column -> NameParts.namesThePost(column.name))) {
            left = left.stream()
                    .filter(column -> NameParts.namesThePost(column.name))
                    .toList();
        }
        Column best = left.get(0);
        return left.stream().noneMatch(best::differsFrom) ? Optional.of(best) : Optional.empty();
    }

    /** Returns the column that has the same times with their zone, if this one has them in a local time that is not UTC. */
    private static Column withZone(Column chosen, List<Column> all) {
        return all.stream()
                .filter(other -> chosen.precision == Dates.Precision.LOCAL
                        && other.precision == Dates.Precision.ZONED
                        && other.times.size() >= chosen.times.size()
                        && chosen.share(other, later -> TweetClock.zoneOffset(later)
                                        .isPresent())
                                == 1)
                .findFirst()
                .orElse(chosen);
    }

    /** Reads the times only to compare columns, so a zone that is not known counts as UTC, and the order that reads more dates is used. */
    private static Column read(int place, String name, List<String> cells, DateOrder given) {
        List<Column> readings = new ArrayList<>();
        for (DateOrder order : given == DateOrder.UNKNOWN ? List.of(DateOrder.DMY, DateOrder.MDY) : List.of(given)) {
            Dates dates = new Dates(order, ZoneOffset.UTC);
            Map<Integer, Long> times = new TreeMap<>();
            Dates.Precision best = Dates.Precision.DAY;
            for (int row = 0; row < cells.size(); row++) {
                try {
                    times.put(row, dates.millis(cells.get(row)));
                    best = dates.precision().compareTo(best) > 0 ? dates.precision() : best;
                } catch (DateTimeException unreadable) {
                    // The reader reports the row, if this column is chosen.
                }
            }
            readings.add(new Column(place, name, times, best, cells.stream().anyMatch(StringUtils::isNumeric)));
        }
        return readings.stream()
                .max(Comparator.comparingInt(column -> column.times.size()))
                .orElseThrow();
    }
}
