package dev.tweetstorm.dashboard;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.PostDates;
import dev.tweetstorm.store.Corpora;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TrendsExtent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the page needs to know of each corpus before it can ask anything else. Any thread may call it. */
final class Catalog {
    /**
     * @param earliest the start of its first interval, as {@code latest} is of its last. Both are 0 if no post has a date
     * @param uncountedSince since when stored posts have been waiting to be counted, if any are
     */
    record Entry(
            String corpus,
            long seconds,
            List<String> topics,
            long earliest,
            long latest,
            long rows,
            boolean live,
            long settledAt,
            @Nullable Long uncountedSince,
            String straysNote) {}

    /** @param latest that of the trends at the time, by which later posts show */
    private record Known(PostDates dates, long latest) {}

    private final Store store;
    private final Settings settings;

    /** The dates take a scan of all trends, so they are kept longer than other answers. */
    private final Cache cache = new Cache(30);

    Catalog(Store store, Settings settings) {
        this.store = store;
        this.settings = settings;
    }

    /** Lists the corpora that have trends. First comes the one that the settings name, if they do, and then the most lately counted. */
    Object list() throws IOException {
        String named = settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : "";
        Map<String, Boolean> writers = store.corpora().writers();
        List<Entry> corpora = new ArrayList<>();
        for (Corpus corpus : store.corpora().all()) {
            if (corpus.filter() != Keys.Filter.OFF) {
                corpora.add(entry(new Figures(store, corpus), writers.getOrDefault(corpus.id(), false)));
            }
        }
        corpora.sort(Comparator.comparing((Entry each) -> !each.corpus.equals(named))
                .thenComparingLong(each -> -each.settledAt));
        return Map.of("now", System.currentTimeMillis(), "corpora", corpora);
    }

    private Entry entry(Figures figures, boolean live) throws IOException {
        Corpus corpus = figures.corpus();
        Corpora.Status state = store.corpora().status(corpus.id());
        PostDates dates = datesOf(figures, state.trends());
        OptionalLong uncounted = store.corpora().uncountedSince(corpus.id());
        // A stream that goes on after a long pause is no stray.
        long end = live && dates.newest() > System.currentTimeMillis() - Events.RECENT ? dates.newest() : dates.to();
        return new Entry(
                corpus.id(),
                state.seconds() > 0 ? state.seconds() : corpus.seconds(),
                Stream.concat(Stream.of(Topic.ALL), corpus.topicNames().stream())
                        .toList(),
                dates.from(),
                dates.isEmpty() ? 0 : end - figures.interval(),
                state.trends().rows(),
                live,
                state.seconds() > 0 ? state.countedAt() : System.currentTimeMillis(),
                uncounted.isPresent() ? Long.valueOf(uncounted.getAsLong()) : null,
                dates.straysNote(Long.MIN_VALUE, Long.MAX_VALUE, dates.from(), end)
                        .orElse(""));
    }

    PostDates datesOf(Figures figures) throws IOException {
        return datesOf(figures, store.corpora().status(figures.corpus().id()).trends());
    }

    private PostDates datesOf(Figures figures, TrendsExtent trends) throws IOException {
        Known known = (Known) cache.get(figures.corpus().id(), () -> new Known(PostDates.of(figures), trends.latest()));
        return trends.latest() > known.latest && known.dates.newest() > known.latest
                ? known.dates.until(trends.latest() + figures.interval())
                : known.dates;
    }
}
