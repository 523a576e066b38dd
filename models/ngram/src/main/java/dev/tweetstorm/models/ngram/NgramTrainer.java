package dev.tweetstorm.models.ngram;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.TextColumn;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.apache.commons.io.function.IOBiConsumer;

/**
 * Trains an n-gram model. Neither the corpus nor the weights need fit in memory.
 *
 * @param size the bytes of weights; empty for as many as the corpus calls for
 * @param memory the bytes of them that may be held
 * @param batch whether to take a step for each pass over the corpus, and not for each example
 */
public record NgramTrainer(
        String name, List<String> languages, Optional<Long> size, long memory, boolean batch, int epochs, long seed) {
    private static final long MIB = 1 << 20;

    /** A size that is not given fits the default budget of the default heap. */
    private static final long LARGEST_UNASKED = 128 * MIB;

    private static final int CENSUS = 1 << 21;

    /** A corpus, which is gone through twice. */
    public interface Examples {
        void forEach(IOBiConsumer<String, Sentiment> taker) throws IOException;
    }

    public NgramTrainer {
        if (size.filter(bytes -> bytes < MIB || bytes > 8_192 * MIB).isPresent()) {
            throw new UsageException("the size of an n-gram model must be from 1MiB to 8GiB");
        }
    }

    /** The model appears at {@code out} whole or not at all. The work folder must be on the same file system. */
    public void train(Examples examples, Path work, Path out, DoubleConsumer progress) throws IOException {
        Grams grams = new Grams();
        long[] byLabel = new long[Sentiment.values().length];
        Census.Result census = count(examples, grams, byLabel);
        if (byLabel[Sentiment.NEGATIVE.ordinal()] == 0 || byLabel[Sentiment.POSITIVE.ordinal()] == 0) {
            throw new UserException("training needs both negative and positive tweets");
        }
        List<Sentiment> labels = NgramModel.LABELS.get(byLabel[Sentiment.NEUTRAL.ordinal()] == 0 ? 0 : 1);
        int slotBytes = Float.BYTES * Layout.outputsFor(labels.size());
        long bytes = size.orElse(
                Math.max(MIB, Math.min(LARGEST_UNASKED, 4L * slotBytes * (census.others() + census.hashes().length))));
        long slots =
                census.others() + Arrays.stream(census.counts()).asLongStream().sum();
        long needed = bytes + Integer.BYTES * slots;
        if (Files.getFileStore(work).getUsableSpace() < needed) {
            throw new UserException(
                    "training needs " + needed / MIB + " MiB of disk beside " + out + ", and there is less");
        }
        census = census.top((int) Math.min(Layout.MOST_HOT, bytes / slotBytes / 2));
        Layout layout = new Layout(
                census.hashes(), (int) Math.min(Layout.MOST_PAGES, bytes / Layout.PAGE_BYTES), labels.size());
        Piles piles = new Piles(work, slots, seed);
        try (piles) {
            examples.forEach((text, label) -> piles.add(layout.slotsOf(read(grams, text)), labels.indexOf(label)));
        }
        long count = Arrays.stream(byLabel).sum();
        Path part = work.resolve("model");
        try (RandomAccessFile file = new RandomAccessFile(part.toFile(), "rw")) {
            file.setLength(NgramFile.WEIGHTS_AT + (long) layout.pages * Layout.PAGE_BYTES);
            PageBuffer buffer = new PageBuffer(file, NgramFile.WEIGHTS_AT, layout.pages, memory);
            Descent descent = new Descent(new DotProductJoin(buffer, layout), piles, labels.size(), layout, census);
            if (batch) {
                descent.batch(epochs, work.resolve("slopes"), progress);
            } else {
                descent.stochastic(epochs, count, seed, progress);
            }
            buffer.flush();
            String how = String.format(
                    Locale.ROOT,
                    "%,d tweets, %d epochs of %s gradient descent, seed %d",
                    count,
                    epochs,
                    batch ? "batch" : "stochastic",
                    seed);
            NgramFile.finish(file, NgramModel.card(name, labels, languages, how), layout);
        }
        Files.move(part, out, StandardCopyOption.ATOMIC_MOVE);
    }

    private static Census.Result count(Examples examples, Grams grams, long[] byLabel) throws IOException {
        Census census = new Census(CENSUS);
        examples.forEach((text, label) -> {
            byLabel[label.ordinal()]++;
            read(grams, text);
            for (int i = 0; i < grams.count; i++) {
                census.add(grams.hashes[i]);
            }
        });
        return census.top(Layout.MOST_HOT);
    }

    private static Grams read(Grams grams, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        grams.read(new TextColumn(bytes, new int[] {bytes.length}), 0, false);
        return grams;
    }
}
