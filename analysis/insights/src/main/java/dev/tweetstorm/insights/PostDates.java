package dev.tweetstorm.insights;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.insights.events.Strays;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.model.TimeSpans;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * When a corpus's posts were written.
 *
 * @param from the time of its first post, and {@code to} just after its last, without the strays. They are equal if no post has a date
 * @param newest just after its last post that is not dated in the future, stray or not
 * @param strays the few posts that are dated far from all others, counted by the time of their day's first
 */
public record PostDates(long from, long to, long newest, long undated, NavigableMap<Long, Long> strays) {
    /** It reads all of the corpus's trends on the server. Its ends may be up to an interval too wide. */
    public static PostDates of(Figures figures) throws IOException {
        NavigableMap<Long, Long> posts = new TreeMap<>();
        NavigableMap<Long, Long> ends = new TreeMap<>();
        AtomicLong undated = new AtomicLong();
        if (figures.unfiltered().hasTrends()) {
            for (TrendRows.Day day : figures.store()
                    .trends(figures.corpus().id(), figures.corpus().seconds())
                    .days()) {
                undated.addAndGet(day.undated());
                if (day.first() != null && day.last() != null) {
                    posts.put(day.first(), day.dated());
                    ends.put(day.first(), day.last() + figures.interval());
                }
            }
        } else {
            figures.unfiltered().forEachPost(TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME, post -> {
                if (post.undated()) {
                    undated.incrementAndGet();
                } else {
                    long minute = post.time() - Math.floorMod(post.time(), 60_000);
                    posts.merge(minute, 1L, Long::sum);
                    ends.put(minute, minute + 60_000);
                }
            });
        }
        NavigableMap<Long, Long> main = Strays.without(posts, Long::longValue);
        NavigableMap<Long, Long> strays = new TreeMap<>(posts);
        strays.keySet().removeIf(main::containsKey);
        return main.isEmpty()
                ? new PostDates(0, 0, 0, undated.get(), strays)
                : new PostDates(
                        main.firstKey(),
                        requireNonNull(ends.get(main.lastKey())),
                        Optional.ofNullable(ends.floorEntry(System.currentTimeMillis()))
                                .map(Map.Entry::getValue)
                                .orElse(0L),
                        undated.get(),
                        strays);
    }

    /** Returns where a chart that ends at a time starts. That is at the first stray only if there are no other posts before. */
    public long startFor(long end) {
        return end > from || strays.isEmpty() ? from : Math.min(strays.firstKey(), end - 1);
    }

    /** Returns where a chart that starts at a time ends. That is at the newest stray only if there are no other posts after. */
    public long endFor(long start) {
        return start < to || strays.isEmpty() ? to : Math.max(newest, start + 1);
    }

    /** Returns the dates of a corpus whose posts go on until a time. */
    public PostDates until(long time) {
        return new PostDates(from, time, time, undated, strays);
    }

    public boolean isEmpty() {
        return from == to;
    }

    /** Says what becomes of the undated posts in the figures of a span. */
    public Optional<String> undatedNote(long start, long end) {
        return undated == 0
                ? Optional.empty()
                : Optional.of("The corpus has " + Wording.count(undated, "post") + " with no date, which "
                        + (undated == 1 ? "counts" : "count")
                        + (Figures.isOpen(start, end)
                                ? " in the totals, but in no day and no event."
                                : " in no span of time."));
    }

    /** Says how many of a span's posts are strays that lie outside its chart. */
    public Optional<String> straysNote(long start, long end, long chartStart, long chartEnd) {
        long hidden = strays.entrySet().stream()
                .filter(day -> day.getKey() >= start
                        && day.getKey() < end
                        && (day.getKey() < chartStart || day.getKey() >= chartEnd))
                .mapToLong(Map.Entry::getValue)
                .sum();
        return hidden == 0
                ? Optional.empty()
                : Optional.of("The corpus has " + Wording.count(hidden, "post") + " dated far from the rest, which "
                        + (hidden == 1 ? "counts" : "count") + " in the totals, but not in the chart.");
    }
}
