package dev.tweetstorm.tweets.read;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.tweetstorm.tweets.read.ReadOptions.DateOrder;
import dev.tweetstorm.tweets.read.networks.TweetIds;
import java.time.DateTimeException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * How a column's times relate to the true times, which the ids of tweets have held since November 2010.
 *
 * @param offset how many milliseconds the column is ahead in most rows
 */
record TweetClock(DateOrder order, long offset) {

    private static final int SHORTEST_ID = 17;
    private static final long MINUTE = 60_000;
    private static final long HOUR = 60 * MINUTE;

    /** Returns the clock of a column if four in five of the tweets' times agree on one, apart from summer time. */
    static Optional<TweetClock> of(List<String> times, List<String> ids, DateOrder given) {
        List<DateOrder> orders = given == DateOrder.UNKNOWN ? List.of(DateOrder.DMY, DateOrder.MDY) : List.of(given);
        List<TweetClock> fitting = orders.stream()
                .flatMap(order -> under(order, times, ids).stream())
                .toList();
        return fitting.stream()
                .findFirst()
                .map(clock -> fitting.size() > 1 ? new TweetClock(given, clock.offset) : clock);
    }

    private static Optional<TweetClock> under(DateOrder order, List<String> times, List<String> ids) {
        Dates dates = new Dates(order);
        List<Long> offsets = new ArrayList<>();
        int tweets = 0;
        for (int row = 0; row < times.size(); row++) {
            if (timeOf(ids.get(row)).isPresent() && !times.get(row).isEmpty()) {
                tweets++;
                try {
                    long written = dates.millis(times.get(row));
                    if (dates.precision() != Dates.Precision.DAY) {
                        offsetOf(written, ids.get(row)).ifPresent(offsets::add);
                    }
                } catch (DateTimeException unreadable) {
                    // The row counts as one that disagrees.
                }
            }
        }
        int all = tweets;
        return offsets.stream().collect(groupingBy(identity(), TreeMap::new, counting())).entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(usual -> new TweetClock(order, usual.getKey()))
                .filter(clock -> 5 * offsets.stream().filter(clock::allows).count() >= 4L * all);
    }

    private static OptionalLong timeOf(String id) {
        long number = id.length() < SHORTEST_ID || !Character.isDigit(id.charAt(0)) ? 0 : NumberUtils.toLong(id);
        return number > 0 ? OptionalLong.of(TweetIds.timeOf(number)) : OptionalLong.empty();
    }

    /** Returns the zone's offset that explains a difference of two times, one of which may lack its seconds. */
    static OptionalLong zoneOffset(long difference) {
        long offset = Math.round(difference / (15.0 * MINUTE)) * 15 * MINUTE;
        return Math.abs(offset) <= 14 * HOUR && Math.abs(difference - offset) <= MINUTE
                ? OptionalLong.of(offset)
                : OptionalLong.empty();
    }

    private static OptionalLong offsetOf(long written, String id) {
        OptionalLong time = timeOf(id);
        return time.isPresent() ? zoneOffset(written - time.getAsLong()) : time;
    }

    private boolean allows(long other) {
        return other == offset || Math.abs(other - offset) == HOUR;
    }

    /** Returns the offset of one post's time, which summer time may have moved, or {@code previous} if its id does not tell. */
    long offsetAt(long written, String id, long previous) {
        long own = offsetOf(written, id).orElse(previous);
        return allows(own) ? own : previous;
    }

    static String describe(long offset) {
        return "UTC" + ZoneOffset.ofTotalSeconds((int) (offset / 1000)).getId().replace("Z", "");
    }
}
