package dev.tweetstorm.tweets;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Chunks for tests, in this module and others. */
public final class Samples {
    private Samples() {}

    /** One chunk of these texts, numbered from 1. */
    public static Chunk chunk(String... texts) {
        return chunks(List.of(texts)).get(0);
    }

    public static List<Chunk> chunks(List<String> texts) {
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder(
                "sample", InstantSource.fixed(Instant.EPOCH), chunk -> chunks.add(chunk.numbered(chunks.size())));
        for (int i = 0; i < texts.size(); i++) {
            builder.add(
                    i + 1L, new Draft().set(Field.ID, Integer.toString(i + 1)).set(Field.TEXT, texts.get(i)));
        }
        builder.flush();
        return chunks;
    }

    public static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    /** Scores every tweet as positive. */
    public static ScoredChunk scored(Chunk chunk, String window) {
        Scores scores = new Scores(new byte[chunk.size()], new float[chunk.size()]);
        Arrays.fill(scores.sentiments(), (byte) Sentiment.POSITIVE.ordinal());
        Arrays.fill(scores.scores(), 0.5f);
        return new ScoredChunk(chunk, window, "model@0", "scalar", scores);
    }

    /** A file in the folder of public data. The test is skipped when that folder was not given. */
    public static Path publicData(String name) {
        String folder = System.getProperty("tweetstorm.data", "");
        assumeTrue(!folder.isEmpty(), "needs -Dtweetstorm.data=FOLDER");
        return Path.of(folder, name);
    }
}
