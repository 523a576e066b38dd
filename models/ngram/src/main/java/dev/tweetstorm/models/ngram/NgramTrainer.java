package dev.tweetstorm.models.ngram;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Html;
import dev.tweetstorm.tweets.text.TextColumn;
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

    /** The default size is capped so that it fits the default memory budget. */
    private static final long MAX_DEFAULT_BYTES = 128 * MIB;

    private static final int MAX_COUNTED = 1 << 21;

    /** A corpus that can be read twice. */
    public interface Examples {
        void forEach(IOBiConsumer<String, Sentiment> consumer) throws IOException;
    }

    public NgramTrainer {
        if (size.filter(bytes -> bytes < MIB || bytes > 8_192 * MIB).isPresent()) {
            throw new UsageException("the size of an n-gram model must be from 1MiB to 8GiB");
        }
    }

    /** The model appears at {@code out} whole or not at all. The work folder must be on the same file system. */
    public void train(Examples examples, Path work, Path out, DoubleConsumer progress) throws IOException {
        Ngrams grams = new Ngrams();
        long[] byLabel = new long[Sentiment.values().length];
        FrequentNgrams.Result frequent = count(examples, grams, byLabel);
        if (byLabel[Sentiment.NEGATIVE.ordinal()] == 0 || byLabel[Sentiment.POSITIVE.ordinal()] == 0) {
            throw new UserException("training needs both negative and positive tweets");
        }
        List<Sentiment> labels = Sentiment.classes(byLabel[Sentiment.NEUTRAL.ordinal()] == 0 ? 2 : 3);
        int slotBytes = Float.BYTES * Layout.outputsFor(labels.size());
        long bytes = size.orElse(Math.max(
                MIB, Math.min(MAX_DEFAULT_BYTES, 4L * slotBytes * (frequent.others() + frequent.hashes().length))));
        long slots = frequent.others()
                + Arrays.stream(frequent.counts()).asLongStream().sum();
        long needed = bytes + Integer.BYTES * slots;
        if (Files.getFileStore(work).getUsableSpace() < needed) {
            throw new UserException(
                    "training needs " + needed / MIB + " MiB of disk beside " + out + ", and there is less");
        }
        frequent = frequent.top((int) Math.min(Layout.MOST_HOT, bytes / slotBytes / 2));
        Layout layout = new Layout(
                frequent.hashes(), (int) Math.min(Layout.MOST_PAGES, bytes / Layout.PAGE_BYTES), labels.size());
        Shards shards = new Shards(work, slots, seed);
        try (shards) {
            examples.forEach((text, label) -> shards.add(layout.slotsOf(read(grams, text)), labels.indexOf(label)));
        }
        long count = Arrays.stream(byLabel).sum();
        Path part = work.resolve("model");
        try (RandomAccessFile file = new RandomAccessFile(part.toFile(), "rw")) {
            file.setLength(NgramFile.WEIGHTS_AT + (long) layout.pages * Layout.PAGE_BYTES);
            PageBuffer buffer = new PageBuffer(file, NgramFile.WEIGHTS_AT, layout.pages, memory);
            GradientDescent descent =
                    new GradientDescent(new DotProductJoin(buffer, layout), shards, labels.size(), layout, frequent);
            if (batch) {
                descent.batch(epochs, work.resolve("gradients"), progress);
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

    private static FrequentNgrams.Result count(Examples examples, Ngrams grams, long[] byLabel) throws IOException {
        FrequentNgrams frequent = new FrequentNgrams(MAX_COUNTED);
        examples.forEach((text, label) -> {
            byLabel[label.ordinal()]++;
            read(grams, text);
            for (int i = 0; i < grams.count; i++) {
                frequent.add(grams.hashes[i]);
            }
        });
        return frequent.top(Layout.MOST_HOT);
    }

    private static Ngrams read(Ngrams grams, String text) {
        byte[] bytes = Html.plain(text).getBytes(UTF_8);
        grams.read(new TextColumn(bytes, new int[] {bytes.length}), 0, false);
        return grams;
    }
}
