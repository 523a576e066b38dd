package dev.tweetstorm.cli;

import dev.tweetstorm.asterixdb.client.DeadLetterStore;
import dev.tweetstorm.asterixdb.client.Target;
import dev.tweetstorm.asterixdb.client.TweetStore;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.trends.Tagger;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.UserException;
import dev.tweetstorm.tweets.Window;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;

/** Scores and stores the dead letters that can now be read. A letter is removed only once its tweets are durable. */
final class LetterReplay implements AutoCloseable {
    private static final int SHOWN = 5;
    private static final int LETTERS_PER_WRITE = 2_000;
    private static final int BYTES_PER_WRITE = 16 << 20;

    /** A removal scans all letters. One that is not removed is only replayed once more. */
    private static final int LETTERS_PER_REMOVAL = 200_000;

    /** The pauses between attempts grow, and one this long means that the server has been away for several seconds. */
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(4);

    private record Mended(Letter letter, List<ScoredChunk> chunks) {}

    private final DeadLetterStore letters;
    private final Settings settings;
    private final Model model;
    private final Tagger tagger;
    private final Engine engine;
    private final String window = UUID.randomUUID().toString();
    private final Map<String, List<Mended>> byCorpus = new HashMap<>();
    private final Set<String> done = new HashSet<>();
    private long heldBytes;
    private long replayed;
    private long stored;
    private long remaining;
    private int notices;

    LetterReplay(DeadLetterStore letters, Settings settings) {
        this.letters = letters;
        this.settings = settings;
        tagger = new Tagger(Topic.all(settings));
        model = Models.load(settings.get(Keys.MODEL), settings.modelMemory());
        engine = Engines.open(settings.get(Keys.ENGINE), model).engine();
    }

    void add(Letter letter) {
        try {
            List<ScoredChunk> chunks = letter.read(settings.readOptions(), this::notice).stream()
                    .map(chunk -> score(tagger.tag(chunk, false)))
                    .toList();
            byCorpus.computeIfAbsent(letter.corpus(), corpus -> new ArrayList<>())
                    .add(new Mended(letter, chunks));
            heldBytes += letter.record().length();
        } catch (UserException e) {
            remains(letter, String.valueOf(e.getMessage()));
        }
        if (++replayed % LETTERS_PER_WRITE == 0 || heldBytes > BYTES_PER_WRITE) {
            flush();
        }
    }

    private ScoredChunk score(Chunk chunk) {
        ScoredChunk scored = new Scorer(model, engine)
                .score(new Window(window, model.id(), List.of(model.encode(chunk))))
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

    void finish() {
        flush();
        removeDone();
        if (stored > 0) {
            Terminal.say("The trends count these once you run: tweetstorm trends rebuild");
        }
    }

    private void removeDone() {
        try {
            letters.remove(List.copyOf(done));
            done.clear();
        } catch (IOException e) {
            throw letters.client().explain(e);
        }
    }

    private void store(String corpus, List<Mended> mended) {
        Target target = new Target(
                letters.dataverse(),
                corpus,
                settings.get(Keys.TWEETS_PER_RECORD),
                settings.get(Keys.WRITE_TIMEOUT),
                Optional.empty());
        try (TweetStore store = TweetStore.open(letters.client(), target, this::await, this::notice)) {
            Iterator<TweetStore.Receipt> receipts = store.store(mended.stream()
                            .flatMap(each -> each.chunks.stream())
                            .toList())
                    .iterator();
            mended.forEach(each -> done.add(each.letter.id()));
            for (Mended each : mended) {
                for (int i = 0; i < each.chunks.size(); i++) {
                    TweetStore.Receipt receipt = receipts.next();
                    stored += receipt.totals().stored();
                    // A refusal has written a new letter, which may have the old one's id.
                    for (DeadLetter refused : receipt.refused()) {
                        done.remove(refused.id(corpus));
                        remains(each.letter, refused.message());
                    }
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }

    private void await(Duration pause, IOException fault) throws InterruptedException {
        if (pause.compareTo(LONGEST_PAUSE) > 0) {
            throw letters.client().explain(fault);
        }
        Thread.sleep(pause.toMillis());
    }

    long replayed() {
        return replayed;
    }

    long stored() {
        return stored;
    }

    long remaining() {
        return remaining;
    }

    @Override
    public void close() {
        engine.close();
    }
}
