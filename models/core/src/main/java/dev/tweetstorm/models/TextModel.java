package dev.tweetstorm.models;

import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Gives some numbers for each text: the probabilities of a classifier's labels, or a sentence encoder's vector. One thread at a time may call it. */
public interface TextModel extends AutoCloseable {
    /** Returns the labels of the numbers, which an encoder lacks. */
    List<String> labels();

    /** Returns whether any number of the labels can hold at once. */
    default boolean isMultiLabel() {
        return false;
    }

    /** A classifier gives only zeros for a text that it cannot judge. */
    List<float[]> outputs(List<String> texts);

    @Override
    void close();

    /** Takes over a model of sentiment. */
    static TextModel of(Model model) {
        Scorer scorer = new Scorer(model, model.openOnCpu());
        return new TextModel() {
            @Override
            public List<String> labels() {
                return model.labels().stream().map(Sentiment::label).toList();
            }

            @Override
            public List<float[]> outputs(List<String> texts) {
                int classes = model.labels().size();
                List<float[]> all = new ArrayList<>();
                ChunkBuilder chunks = new ChunkBuilder("", InstantSource.system(), chunk -> {
                    Predictions each = scorer.scoreAll(chunk);
                    IntStream.range(0, chunk.size())
                            .forEach(row -> all.add(
                                    each.scores().sentiment(row) == Sentiment.UNKNOWN
                                            ? new float[classes]
                                            : Arrays.copyOfRange(
                                                    each.probabilities(), row * classes, (row + 1) * classes)));
                });
                texts.forEach(text -> chunks.add(0, new Draft().set(Field.TEXT, text)));
                chunks.flush();
                return all;
            }

            @Override
            public void close() {
                try (model) {
                    scorer.close();
                }
            }
        };
    }
}
