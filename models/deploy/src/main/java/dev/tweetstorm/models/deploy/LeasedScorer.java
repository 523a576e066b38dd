package dev.tweetstorm.models.deploy;

import dev.tweetstorm.models.Scorer;

/** A scorer that keeps its model open. */
public record LeasedScorer(ModelLease lease, Scorer scorer) implements AutoCloseable {
    /** Takes over the lease, even if it throws. */
    public static LeasedScorer open(ModelLease lease, String engine) {
        try {
            return new LeasedScorer(lease, Scorer.open(lease.model, engine));
        } catch (RuntimeException | Error e) {
            lease.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try (lease) {
            scorer.close();
        }
    }
}
