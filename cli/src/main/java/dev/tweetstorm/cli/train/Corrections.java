package dev.tweetstorm.cli.train;

import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;

/** Tells how far a file's labels were picked out because a model had them wrong. */
final class Corrections {
    /** With a greater share of corrections, the labels say nothing of a model's accuracy. */
    static final double MOSTLY = 0.4;

    /** A model agrees with at least this share of a fair sample that it can be tuned on. */
    private static final double USUAL_AGREEMENT = 0.5;

    private static final int MOST_CHUNKS = 5;

    private Corrections() {}

    /** Counts only the rows whose label the model could have given. */
    static double shareIn(LabelledTweets data, LstmModel model, String engine) {
        Predicate<Sentiment> possible = model.labels()::contains;
        Iterator<Sentiment> labels = data.labels().filter(possible).iterator();
        boolean hasNeutral = data.labels().anyMatch(Sentiment.NEUTRAL::equals);
        long rows = 0;
        long agreed = 0;
        try (Scorer scorer = Scorer.open(model, model.engineOrAuto(engine))) {
            List<Chunk> chunks = data.select(possible);
            for (int i = 0; i < chunks.size(); i++) {
                // A large file may be sorted by label, so the chunks are taken from all of it.
                Scores scores = i % (1 + chunks.size() / MOST_CHUNKS) == 0
                        ? scorer.scoreAll(chunks.get(i)).scores()
                        : null;
                for (int row = 0; row < chunks.get(i).size(); row++) {
                    Sentiment label = labels.next();
                    if (scores != null
                            && scores.sentiment(row) != Sentiment.UNKNOWN
                            && (hasNeutral || scores.sentiment(row) != Sentiment.NEUTRAL)) {
                        rows++;
                        agreed += scores.sentiment(row) == label ? 1 : 0;
                    }
                }
            }
        }
        return rows == 0 ? 0 : Math.max(0, 1 - (double) agreed / (double) rows / USUAL_AGREEMENT);
    }
}
