package dev.tweetstorm.cli.train;

import dev.tweetstorm.cli.common.ParallelScorer;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.tweets.Chunk;
import java.util.List;

/** Times a model on all cores, from texts to predictions. */
final class Throughput {
    private static final long NANOS = 1_000_000_000;

    private Throughput() {}

    /** Returns posts a second. It takes the better of two rounds of about a second, because the first warms the JVM up. */
    static double of(Model model, String engine, List<Chunk> chunks) {
        List<Chunk> pieces = chunks.stream()
                .limit(20)
                .flatMap(chunk -> chunk.inPiecesOf((int) (1 + 0.5 / model.secondsPerPost())).stream())
                .toList();
        return Math.max(round(model, engine, pieces), model.secondsPerPost() > 0 ? 0 : round(model, engine, pieces));
    }

    private static double round(Model model, String engine, List<Chunk> pieces) {
        long posts = 0;
        long start = System.nanoTime();
        try (ParallelScorer<Predictions> scorer =
                new ParallelScorer<>(model, engine, (predictions, any) -> predictions, predictions -> {})) {
            for (int i = 0; System.nanoTime() - start < NANOS && posts * model.secondsPerPost() < 2; i++) {
                scorer.add(pieces.get(i % pieces.size()));
                posts += pieces.get(i % pieces.size()).size();
            }
        }
        return posts * 1e9 / (System.nanoTime() - start);
    }
}
