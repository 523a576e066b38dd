package dev.tweetstorm.models.ngram;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Softmax;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Html;
import dev.tweetstorm.tweets.text.TextColumn;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;

/**
 * Logistic regression: the logits are the sum of the n-grams' weights over the square root of their number. All of its engines share one
 * buffer, so its budget holds however many there are.
 */
public final class NgramModel implements Model {

    private static final String ENGINE = "paged";

    private final NgramFile header;
    private final RandomAccessFile file;
    private final PageBuffer buffer;
    private final DotProductJoin join;

    private final byte[] head;

    NgramModel(NgramFile header, RandomAccessFile file, long memory) throws IOException {
        this.header = header;
        this.file = file;
        buffer = new PageBuffer(file, NgramFile.WEIGHTS_AT, header.layout().pages, memory);
        join = new DotProductJoin(buffer, header.layout());
        head = readHead();
    }

    /** The header holds the checksum, so it changes if another model overwrites the file. */
    private byte[] readHead() throws IOException {
        byte[] bytes = new byte[NgramFile.WEIGHTS_AT];
        synchronized (join) {
            file.seek(0);
            file.readFully(bytes);
        }
        return bytes;
    }

    static ModelCard card(String name, List<Sentiment> labels, List<String> languages, String training) {
        return new ModelCard(name, labels, languages, TokenRules.SOCIAL, 0, training);
    }

    @Override
    public String id() {
        return header.id();
    }

    @Override
    public List<Sentiment> labels() {
        return card().labels();
    }

    @Override
    public List<String> languages() {
        return card().languages();
    }

    public ModelCard card() {
        return header.card();
    }

    public Layout layout() {
        return header.layout();
    }

    public int hotNgrams() {
        return layout().hot.length;
    }

    /** The buffer and the join are exposed for benchmarks. */
    public PageBuffer buffer() {
        return buffer;
    }

    public DotProductJoin join() {
        return join;
    }

    /** A tweet cannot be scored if it is in another language, or has no word or part of one that the model has often seen. */
    @Override
    public Texts encode(Tweets tweets) {
        Ngrams grams = new Ngrams();
        Map<String, Boolean> covered = new HashMap<>();
        BitSet scorable = new BitSet();
        TextColumn texts = tweets.plainTexts();
        for (int row = 0; row < tweets.size(); row++) {
            scorable.set(
                    row,
                    (tweets.column(Field.LANG).length(row) == 0
                                    || covered.computeIfAbsent(tweets.get(Field.LANG, row), card()::covers))
                            && grams.hasInformative(texts, row, hash -> layout().slotOf(hash) < hotNgrams()));
        }
        return new Texts(texts, scorable, tweets.size());
    }

    /** Returns the slots of each tweet's n-grams. */
    public TokenIds vectors(Texts texts) {
        Ngrams grams = new Ngrams();
        int[] slots = new int[2 * texts.column().bytes().length];
        int[] offsets = new int[texts.size() + 1];
        for (int row = 0, end = 0; row < texts.size(); offsets[++row] = end) {
            if (texts.judgeable(row)) {
                grams.read(texts.column(), row, false);
                slots = end + grams.count > slots.length ? Arrays.copyOf(slots, 2 * (end + grams.count)) : slots;
                for (int i = 0; i < grams.count; i++) {
                    slots[end++] = layout().slotOf(grams.hashes[i]);
                }
            }
        }
        return new TokenIds(Arrays.copyOf(slots, offsets[texts.size()]), offsets);
    }

    static float scaleOf(int ngrams) {
        return (float) (1 / Math.sqrt(Math.max(1, ngrams)));
    }

    /** Writes the probability of each class. With two classes, the single product is the positive logit, and the negative logit is zero. */
    static void probabilities(float[] products, int from, int ngrams, int classes, float[] out, int at) {
        int outputs = Layout.outputsFor(classes);
        out[at] = 0;
        for (int k = 0; k < outputs; k++) {
            out[at + classes - outputs + k] = products[from + k] * scaleOf(ngrams);
        }
        Softmax.inPlace(out, at, 1, classes);
    }

    @Override
    public Texts decode(Tweets tweets, byte[] features) {
        return new Texts(tweets.plainTexts(), BitSet.valueOf(features), tweets.size());
    }

    @Override
    public void describe(ObjectNode info) {
        card().describe(info).put("slots", layout().slots()).put("hotNgrams", hotNgrams());
    }

    @Override
    public Optional<BiFunction<Tweets, Integer, List<Reason>>> explainer() {
        return Optional.of(this::explain);
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(file);
    }

    @Override
    public List<String> engines() {
        return List.of(ENGINE);
    }

    @Override
    public EngineChoice open(String name) {
        Engine engine = new Engine() {
            @Override
            public String name() {
                return ENGINE;
            }

            @Override
            public List<float[]> probabilities(List<? extends Features> parts) {
                List<float[]> results = new ArrayList<>();
                while (results.size() < parts.size()) {
                    List<TokenIds> group = new ArrayList<>();
                    for (int slots = 0;
                            slots < DotProductJoin.MOST_SLOTS * 0.9 && results.size() + group.size() < parts.size(); ) {
                        TokenIds next = vectors((Texts) parts.get(results.size() + group.size()));
                        group.add(next);
                        slots += next.ids().length;
                    }
                    results.addAll(score(group));
                }
                return results;
            }
        };
        return new EngineChoice(
                engine,
                String.format(Locale.ROOT, "%,d of %,d pages in memory", buffer.frames, layout().pages),
                Map.of(),
                false);
    }

    private List<float[]> score(List<TokenIds> parts) {
        TokenIds vectors = TokenIds.join(parts);
        float[] products = productsOf(vectors);
        int classes = labels().size();
        float[] all = new float[vectors.size() * classes];
        for (int row = 0; row < vectors.size(); row++) {
            probabilities(products, row * layout().outputs, vectors.length(row), classes, all, row * classes);
        }
        return TokenIds.split(all, parts);
    }

    private float[] productsOf(TokenIds vectors) {
        try {
            float[] products = join.products(vectors);
            if (!Arrays.equals(head, readHead())) {
                throw new IOException("its file has been overwritten; replace a model that is in use with mv, not cp");
            }
            return products;
        } catch (IOException e) {
            throw UserException.cannot("read the weights of model " + id(), e);
        }
    }

    /** Returns all of a tweet's n-grams, strongest first. The empty n-gram is the bias. */
    public List<Reason> explain(Tweets tweets, int row) {
        Ngrams grams = new Ngrams();
        grams.read(TextColumn.of(List.of(Html.plain(tweets.get(Field.TEXT, row)))), 0, true);
        float[] weights = productsOf(new TokenIds(
                layout().slotsOf(grams), IntStream.rangeClosed(0, grams.count).toArray()));
        Map<String, Double> sums = new LinkedHashMap<>();
        for (int i = 0; i < grams.count; i++) {
            double odds = layout().outputs == 1 ? weights[i] : weights[3 * i + 2] - weights[3 * i];
            sums.merge(grams.names.get(i), odds * scaleOf(grams.count), Double::sum);
        }
        return sums.entrySet().stream()
                .map(each -> new Reason(each.getKey(), each.getValue()))
                .sorted(Comparator.comparingDouble(reason -> -Math.abs(reason.weight())))
                .toList();
    }

    /** Maps the weights into memory, in parts of a gibibyte. Only benchmarks use this, because it ignores the memory budget. */
    public List<FloatBuffer> mapped() throws IOException {
        List<FloatBuffer> parts = new ArrayList<>();
        long bytes = (long) layout().pages * Layout.PAGE_BYTES;
        for (long at = 0; at < bytes; at += 1 << 30) {
            parts.add(file.getChannel()
                    .map(FileChannel.MapMode.READ_ONLY, NgramFile.WEIGHTS_AT + at, Math.min(1 << 30, bytes - at))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer());
        }
        return parts;
    }
}
