package dev.tweetstorm.cli.letters;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.topology.KeptModels;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.Totals;
import dev.tweetstorm.tweets.Window;
import dev.tweetstorm.tweets.faults.Retry;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;

/** Scores and stores the dead letters that can now be read. A letter is removed only once its tweets are durable. */
final class LetterReplay implements AutoCloseable {
    private static final int SHOWN = 5;
    private static final int LETTERS_PER_WRITE = 2_000;
    private static final int BYTES_PER_WRITE = 16 << 20;

    /** Letters are removed in large groups, as a removal scans them all. One that is left over is only replayed again. */
    private static final int LETTERS_PER_REMOVAL = 200_000;

    /** It gives up after about six seconds. */
    private static final Retry RETRY = Retry.FOREVER.onlyWhile((failures, fault) -> failures < 7);

    private record Rescored(Letter letter, List<ScoredChunk> chunks) {}

    private final Store store;
    private final Settings settings;

    private final Map<String, Settings> ofCorpora = new HashMap<>();
    private final Map<String, Scorer> scorers = new HashMap<>();
    private final String window = UUID.randomUUID().toString();
    private final Map<String, List<Rescored>> byCorpus = new HashMap<>();
    private final Set<String> done = new HashSet<>();
    private long heldBytes;
    long replayed;
    long stored;
    long remaining;
    private int notices;

    LetterReplay(Store store, Settings settings) {
        this.store = store;
        this.settings = settings;
    }

    /** Returns the model that the user named, or else the corpus's own. */
    private Scorer scorerOf(String corpus) {
        return scorers.computeIfAbsent(settings.isSet(Keys.MODEL) ? "" : corpus, key -> {
            Settings scoring = explained(() -> new KeptModels(settings, corpus).recall(store, Terminal::say));
            return Scorer.open(Models.load(scoring.model(), Terminal.DOWNLOADS), settings.get(Keys.ENGINE));
        });
    }

    private <T> T explained(IOSupplier<T> statement) {
        try {
            return statement.get();
        } catch (IOException e) {
            throw store.explain(e);
        }
    }

    void add(Letter letter) {
        Scorer scorer = scorerOf(letter.corpus());
        Settings ofCorpus = settingsOf(letter.corpus());
        try {
            List<ScoredChunk> chunks = letter.read(ofCorpus.readOptions(), this::notice).stream()
                    .map(chunk -> score(scorer, chunk))
                    .toList();
            byCorpus.computeIfAbsent(letter.corpus(), corpus -> new ArrayList<>())
                    .add(new Rescored(letter, chunks));
            heldBytes += letter.record().length();
        } catch (UserException e) {
            remains(letter, String.valueOf(e.getMessage()));
        }
        if (++replayed % LETTERS_PER_WRITE == 0 || heldBytes > BYTES_PER_WRITE) {
            flush();
        }
    }

    /** Returns settings with the corpus's kept fields and no topics, as settling tags the posts later. */
    private Settings settingsOf(String corpus) {
        return ofCorpora.computeIfAbsent(
                corpus, name -> explained(() -> store.corpora().update(name, before -> before))
                        .appliedTo(settings)
                        .without(Topic.PREFIX)
                        .with(Keys.CORPUS, name));
    }

    private ScoredChunk score(Scorer scorer, Chunk chunk) {
        ScoredChunk scored = scorer.score(new Window(
                        window, scorer.model().id(), List.of(scorer.model().encode(chunk))))
                .get(0);
        scored.chunk().rejected().stream().findFirst().ifPresent(again -> {
            throw new UserException(again.message());
        });
        return scored;
    }

    private void remains(Letter letter, String why) {
        remaining++;
        notice("Still rejected: " + letter.source() + ":" + letter.position() + ": " + why);
    }

    private void notice(String message) {
        if (notices++ < SHOWN) {
            Terminal.say(message);
        }
    }

    private void flush() {
        byCorpus.forEach(this::store);
        byCorpus.clear();
        heldBytes = 0;
        if (done.size() >= LETTERS_PER_REMOVAL) {
            removeDone();
        }
    }

    void finish() throws IOException, InterruptedException {
        flush();
        removeDone();
        Database.upkeep(store, settings).catchUp(null, true);
    }

    private void removeDone() {
        try {
            store.deadLetters().remove(List.copyOf(done));
            done.clear();
        } catch (IOException e) {
            throw store.explain(e);
        }
    }

    private void store(String corpus, List<Rescored> rescored) {
        try (Sink sink = store.sinkOverHttp(settingsOf(corpus), window, RETRY)) {
            Iterator<Sink.Receipt> receipts = sink.write(rescored.stream()
                            .flatMap(each -> each.chunks.stream())
                            .toList())
                    .iterator();
            rescored.forEach(each -> done.add(each.letter.id()));
            for (Rescored each : rescored) {
                for (ScoredChunk scored : each.chunks) {
                    Sink.Receipt receipt = receipts.next();
                    stored += Totals.of(scored, receipt).stored();
                    // A refusal has written a new letter, which may have the old one's id.
                    for (DeadLetter refused : receipt.refused().values()) {
                        done.remove(refused.id(corpus));
                        remains(each.letter, refused.message());
                    }
                }
            }
        } catch (IOException e) {
            throw store.explain(e);
        }
    }

    @Override
    public void close() {
        for (Scorer scorer : scorers.values()) {
            scorer.close();
            scorer.model().close();
        }
    }
}
