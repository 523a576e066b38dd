package dev.tweetstorm.models.transformer;

import ai.onnxruntime.OrtException;
import dev.tweetstorm.models.Softmax;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.models.text.TokenIds;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A transformer as a classifier with any labels, or as a sentence encoder that takes the mean of its tokens' states. It runs on the CPU. */
record TextTransformer(Config config, boolean isEncoder, Subwords subwords, Sessions sessions) implements TextModel {
    private static final int BATCH_TOKENS = 256;

    @Override
    public List<String> labels() {
        return isEncoder ? List.of() : config.labels();
    }

    @Override
    public boolean isMultiLabel() {
        return config.isMultiLabel() || config.labels().size() == 1;
    }

    private int width() {
        return isEncoder ? config.size("hidden_size", "dim") : labels().size();
    }

    /** A long text gets the mean of its pieces, by their lengths. */
    @Override
    public List<float[]> outputs(List<String> texts) {
        TokenIds posts =
                TokenIds.of(texts.stream().map(text -> subwords.ids(text, "")).toList());
        IntStream.Builder offsets = IntStream.builder().add(0);
        List<Integer> owners = new ArrayList<>();
        for (int row = 0; row < posts.size(); row++) {
            for (int at = posts.offsets()[row]; at < posts.offsets()[row + 1]; owners.add(row)) {
                at = Subwords.endOfPiece(posts.ids(), at, posts.offsets()[row + 1]);
                offsets.add(at);
            }
        }
        TokenIds pieces = new TokenIds(posts.ids(), offsets.build().toArray());
        float[][] ofPieces = new float[pieces.size()][];
        Batch.of(pieces, sessions.cpu().getInputNames().contains("attention_mask") ? BATCH_TOKENS : 1).parallelStream()
                .forEach(batch -> run(batch, ofPieces));
        List<float[]> all =
                Stream.generate(() -> new float[width()]).limit(texts.size()).toList();
        for (int piece = 0; piece < ofPieces.length; piece++) {
            for (int k = 0; k < ofPieces[piece].length; k++) {
                all.get(owners.get(piece))[k] +=
                        ofPieces[piece][k] * pieces.length(piece) / posts.length(owners.get(piece));
            }
        }
        return all;
    }

    private void run(Batch batch, float[][] out) {
        float[] values;
        try {
            values = batch.logits(sessions.cpu(), config.padding());
        } catch (OrtException e) {
            throw config.refusal("cannot run: " + e.getMessage());
        }
        int width = width();
        int perPiece = width * (isEncoder ? batch.posts().length(batch.rows()[0]) : 1);
        if (values.length != perPiece * batch.rows().length) {
            throw config.refusal("does not give "
                    + (isEncoder ? "a state for each token, as an encoder does" : "a number for each label"));
        }
        for (int i = 0; i < batch.rows().length; i++) {
            int tokens = isEncoder ? batch.posts().length(batch.rows()[i]) : 1;
            float[] own = new float[width];
            for (int at = 0; at < tokens * width; at++) {
                own[at % width] += values[i * perPiece + at] / tokens;
            }
            if (!isEncoder && isMultiLabel()) {
                IntStream.range(0, width).forEach(k -> own[k] = (float) (1 / (1 + Math.exp(-own[k]))));
            } else if (!isEncoder) {
                Softmax.inPlace(own, 0, 1, width);
            }
            out[batch.rows()[i]] = own;
        }
    }

    @Override
    public void close() {
        try (subwords) {
            sessions.close();
        }
    }
}
