package dev.tweetstorm.models.deploy;

import dev.tweetstorm.models.Model;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** A reference-counted handle on a model. A JVM opens each model once, however many tasks use it, and closes it with the last lease. */
public final class ModelLease implements AutoCloseable {
    private static final Set<ModelLease> HELD = new HashSet<>();

    public final Model model;

    private ModelLease(Model model) {
        this.model = model;
    }

    /** Shares the model with this id, if this JVM has it open. */
    public static Optional<ModelLease> find(String id) {
        synchronized (HELD) {
            return HELD.stream()
                    .filter(lease -> lease.model.id().equals(id))
                    .findAny()
                    .map(lease -> of(lease.model));
        }
    }

    /** Takes over a model that is open, or shares one that is held. */
    public static ModelLease of(Model model) {
        synchronized (HELD) {
            ModelLease lease = new ModelLease(model);
            HELD.add(lease);
            return lease;
        }
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Two threads may have opened the same model at once.
    public void close() {
        synchronized (HELD) {
            if (HELD.remove(this) && HELD.stream().noneMatch(other -> other.model == model)) {
                model.close();
            }
        }
    }
}
