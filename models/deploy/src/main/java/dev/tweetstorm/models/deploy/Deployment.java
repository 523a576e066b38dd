package dev.tweetstorm.models.deploy;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a worker which model a topology starts with, and where later ones appear. Without a shelf there are none. */
public record Deployment(String location, String id, Shelf.@Nullable Address shelf) implements Serializable {
    /** So that a JVM holds each model once, however many tasks use it, and no longer than they do. */
    private static final Map<String, WeakReference<Model>> LOADED = new HashMap<>();

    /** Of a model that this JVM has loaded from there. */
    public static Deployment of(String location, Model model) {
        return new Deployment(location, remember(model).id(), null);
    }

    public Deployment on(Shelf.Address address) {
        return new Deployment(location, id, address);
    }

    /** Finds a model in this JVM, on the shelf or, if it is the first, where that came from. */
    Model load(String wanted, @Nullable Shelf opened, long memory) throws IOException {
        Model model = recall(wanted);
        if (model != null) {
            return model;
        }
        Optional<Model> kept = opened == null
                ? Optional.empty()
                : opened.readFile(Plan.keyOf(wanted), file -> Models.read(wanted, file, memory));
        if (kept.isEmpty() && !wanted.equals(id)) {
            throw new UserException("model " + wanted + " is no longer kept");
        }
        model = kept.orElseGet(() -> Models.load(location, memory));
        if (!model.id().equals(wanted)) {
            throw new UserException("the file of model " + wanted + " has changed, and is now " + model.id());
        }
        return remember(model);
    }

    private static synchronized @Nullable Model recall(String id) {
        return LOADED.containsKey(id) ? LOADED.get(id).get() : null;
    }

    private static synchronized Model remember(Model model) {
        LOADED.values().removeIf(reference -> reference.get() == null);
        LOADED.put(model.id(), new WeakReference<>(model));
        return model;
    }
}
