package dev.tweetstorm.alerts;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Detector;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.store.Arrivals;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Finds the events that are happening in a corpus now: in its latest seconds as they are stored, and in its trends. Only one thread may use it. */
final class Watch {
    /** An event that ended longer ago than this is history, as in an archive. */
    private static final long FRESH = Duration.ofMinutes(10).toMillis();

    /** Posts wait in a window before they are stored. */
    private static final long UNDER_WAY = 1_000;

    private static final long TRENDS_LAG = 30_000;

    /** The topology takes a change of the exclusion within this time. */
    private static final long RULES_LAG = 5_000;

    private static final long REREAD = Duration.ofHours(1).toMillis();

    private final Store store;
    private final String corpus;
    private final long window;
    private final long startedAt = System.currentTimeMillis();
    private Arrivals arrivals;
    private Events.Timelines seconds = new Events.Timelines(1_000);
    private Events.Timelines intervals = new Events.Timelines(1);
    private List<Event> inTrends = List.of();
    private long latestPost = Long.MIN_VALUE;
    private long freshFrom = Long.MIN_VALUE;
    private long trendsDueAt;
    private long trendsReadAt;

    /** This is the corpus's standing exclusion, or empty. It is null before the first look. */
    private @Nullable String exclusion;

    /** This says whether the trends have yet to follow a change of the exclusion. */
    private boolean areTrendsMixed;

    /** Until then, a lack of posts may be ours and not the stream's. */
    private long troubledUntil;

    /** @param window how long a window may wait, in milliseconds */
    Watch(Store store, String corpus, long window) {
        this.store = store;
        this.corpus = corpus;
        this.window = window;
        arrivals = store.arrivals(corpus, startedAt - Events.RECENT);
    }

    void troubled() {
        troubledUntil = System.currentTimeMillis() + TRENDS_LAG;
    }

    /** Posts from before a change of the exclusion are no baseline for later ones, so the watch starts again once the topology has the change. */
    private void followExclusion(Corpus now) {
        String wanted = requireNonNullElse(now.exclude(), "");
        if (exclusion != null && !exclusion.equals(wanted)) {
            freshFrom = System.currentTimeMillis() + RULES_LAG;
            arrivals = store.arrivals(corpus, freshFrom);
            seconds = new Events.Timelines(1_000);
            intervals = new Events.Timelines(1);
            inTrends = List.of();
            areTrendsMixed = true;
        }
        exclusion = wanted;
    }

    List<Event> look() throws IOException {
        Corpus settings = store.corpora().get(corpus);
        followExclusion(settings);
        long now = System.currentTimeMillis();
        arrivals.poll(post -> {
            if (post.time() > Math.max(freshFrom, now - FRESH - Events.RECENT)
                    && post.time() <= System.currentTimeMillis()) {
                latestPost = Math.max(latestPost, post.time());
                Figures.give(post, seconds);
            }
        });
        if (arrivals.storedAt() < startedAt || latestPost < now - Events.HISTORY) {
            return List.of();
        }
        // The posts' own clock, which lags in a backlog, and runs on when none come.
        long until = Math.min(now, latestPost + Math.max(0, now - arrivals.storedAt() - window - UNDER_WAY));
        seconds.keep(until - Events.RECENT, Long.MAX_VALUE);
        if (now >= trendsDueAt) {
            areTrendsMixed = areTrendsMixed && !store.corpora().isUpToDate(settings);
            inTrends = areTrendsMixed ? List.of() : inTrends(new Figures(store, settings), now, until - TRENDS_LAG);
            trendsDueAt = now + Math.max(TRENDS_LAG / 2, 20 * (System.currentTimeMillis() - now));
        }
        List<Event> inSeconds = Detector.eventsIn(seconds.byTopic(), Coverage.WHOLE, OptionalLong.of(until));
        return Detector.withoutDuplicates(Detector.joined(inTrends, inSeconds, intervals.grain())).stream()
                .filter(event ->
                        event.end() > Math.max(now - FRESH, until - FRESH) || (event.ongoing() && until > now - FRESH))
                .filter(event -> event.kind() != Event.Kind.SILENCE
                        || (event.ongoing() && now > troubledUntil && event.end() > startedAt + TRENDS_LAG))
                .toList();
    }

    private List<Event> inTrends(Figures figures, long now, long until) throws IOException {
        long from = until - REREAD - Math.floorMod(until - REREAD, figures.interval());
        if (now - trendsReadAt > REREAD / 2 || intervals.grain() != figures.interval()) {
            intervals = new Events.Timelines(figures.interval());
            from = until - Events.HISTORY;
        }
        intervals.keep(until - Events.HISTORY, from);
        figures.fromTrends(null, from, until, intervals);
        intervals.keepWhole(now, figures.corpus().retention());
        trendsReadAt = from == until - Events.HISTORY ? now : trendsReadAt;
        return Detector.eventsIn(
                intervals.byTopic(), Coverage.of(intervals.byTopic()).ofThePast(until - FRESH), OptionalLong.of(until));
    }
}
