package dev.tweetstorm.insights.events;

import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.function.ToLongFunction;

/** Finds the few posts that are dated long before or after the rest, as by a clock that was not set. */
public final class Strays {
    private static final double FEW = 0.01;

    /** In a small corpus, this many at each end can be strays too, if they are more than a year from the rest. */
    private static final int FEW_OF_ANY = 3;

    private Strays() {}

    /** Returns the part of some posts by their times that has no strays. */
    public static <T> NavigableMap<Long, T> without(NavigableMap<Long, T> byTime, ToLongFunction<T> posts) {
        long total = byTime.values().stream().mapToLong(posts).sum();
        NavigableMap<Long, T> rest = trimmed(byTime, posts, Math.min(FEW_OF_ANY, (total - 1) / 2), 366 * Steps.DAY);
        return trimmed(rest, posts, (long) (FEW * (double) total), 3 * Steps.DAY);
    }

    /** Keeps the posts in the middle, and those that follow outwards with no long gap. */
    private static <T> NavigableMap<Long, T> trimmed(
            NavigableMap<Long, T> byTime, ToLongFunction<T> posts, long most, long leastGap) {
        if (byTime.isEmpty()) {
            return byTime;
        }
        long first = after(byTime, posts, most);
        long last = Math.max(first, after(byTime.descendingMap(), posts, most));
        long gap = Math.max(leastGap, (last - first) / 2);
        return byTime.subMap(
                reach(byTime.headMap(first, true).descendingKeySet(), gap),
                true,
                reach(byTime.tailMap(last, true).navigableKeySet(), gap),
                true);
    }

    /** Returns the time of the post that comes after so many others. */
    static <T> long after(NavigableMap<Long, T> byTime, ToLongFunction<T> posts, long others) {
        long passed = 0;
        for (Map.Entry<Long, T> each : byTime.entrySet()) {
            passed += posts.applyAsLong(each.getValue());
            if (passed > others) {
                return each.getKey();
            }
        }
        return byTime.lastKey();
    }

    private static long reach(NavigableSet<Long> outwards, long gap) {
        long reached = outwards.first();
        for (long time : outwards) {
            if (Math.abs(time - reached) > gap) {
                break;
            }
            reached = time;
        }
        return reached;
    }
}
