package dev.tweetstorm.bench.queries;

import dev.tweetstorm.bench.rig.Corpus;
import dev.tweetstorm.bench.rig.Rig;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.commons.io.function.Uncheck;

/** Fills a corpus with dated posts, fifty to the second up to the present. It scores each text once, so that a month of posts takes minutes. */
record History(Rig rig, Corpus texts, Model model, long count) {
    static final int RATE = 50;

    /** One post in each million has this word. */
    static final String RARE = "zymurgy";

    private static final int AUTHORS = 1_000_000;
    private static final int CHUNKS_IN_A_WINDOW = 50;
    private static final int WINDOWS_BETWEEN_PASSES = 100;

    static String id(long number) {
        return "old-" + number;
    }

    /** Returns the time of the first post. */
    long store(Settings settings) throws IOException, InterruptedException {
        long start = System.currentTimeMillis()
                - count * 1_000 / RATE
                - Duration.ofMinutes(2).toMillis();
        List<Predictions> scored;
        try (Scorer scorer = Scorer.open(model, settings.get(Keys.ENGINE))) {
            scored = texts.chunks().stream().map(scorer::scoreAll).toList();
        }
        long perWindow = (long) CHUNKS_IN_A_WINDOW * Chunk.MAX_RECORDS;
        try (Store store = new Store(settings)) {
            store.corpora().update(settings.get(Keys.CORPUS), corpus -> corpus.with(settings));
            for (long first = 0; first < count; first += WINDOWS_BETWEEN_PASSES * perWindow) {
                rig.notices().accept(String.format(Locale.ROOT, "Stored %,d of %,d tweets", first, count));
                long offset = first;
                try (Sink sink = Store.sink(settings, "history", Retry.FOREVER, rig.notices())) {
                    sink.prepare();
                    LongStream.range(0, WINDOWS_BETWEEN_PASSES)
                            .parallel()
                            .map(window -> offset + window * perWindow)
                            .filter(from -> from < count)
                            .forEach(from -> Uncheck.apply(
                                    sink::write, window(scored, start, from, Math.min(count, from + perWindow))));
                }
                rig.settle();
            }
        }
        return start;
    }

    private List<ScoredChunk> window(List<Predictions> scored, long start, long from, long to) {
        List<ScoredChunk> window = new ArrayList<>();
        Random random = new Random(from);
        Tagger tagger = new Tagger(List.of());
        Draft draft = new Draft();
        for (long next = from; next < to; ) {
            Predictions source = scored.get((int) (next / Chunk.MAX_RECORDS % scored.size()));
            int size = (int) Math.min(source.chunk().size(), to - next);
            ChunkBuilder builder = new ChunkBuilder(
                    "history",
                    InstantSource.system(),
                    chunk -> window.add(
                            new ScoredChunk(tagger.tag(chunk, false), "w" + from, model.id(), "", source.scores())));
            for (int row = 0; row < size; row++, next++) {
                builder.add(
                        next,
                        draft.clear()
                                .set(Field.ID, id(next))
                                .set(
                                        Field.TEXT,
                                        source.chunk().tweets().get(Field.TEXT, row)
                                                + (next % 1_000_000 == 0 ? " " + RARE : ""))
                                .set(Field.AUTHOR, "user" + (int) (Math.pow(random.nextDouble(), 3) * AUTHORS))
                                .createdAt(start + next * 1_000 / RATE));
            }
            builder.flush();
        }
        return window;
    }
}
