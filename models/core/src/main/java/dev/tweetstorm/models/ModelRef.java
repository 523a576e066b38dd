package dev.tweetstorm.models;

import dev.tweetstorm.tweets.UserException;
import java.io.Serializable;
import java.lang.ref.WeakReference;
import java.util.HashMap;
import java.util.Map;

/** Names a model to another JVM, which loads it once however many tasks use it, and only if it is the very same. */
public record ModelRef(String location, String id) implements Serializable {
    private static final Map<String, WeakReference<Model>> LOADED = new HashMap<>();

    /** Refers to a model that this JVM has loaded from there. */
    public static ModelRef of(String location, Model model) {
        synchronized (LOADED) {
            LOADED.put(model.id(), new WeakReference<>(model));
        }
        return new ModelRef(location, model.id());
    }

    public Model load() {
        synchronized (LOADED) {
            Model model = LOADED.containsKey(id) ? LOADED.get(id).get() : null;
            if (model == null) {
                model = Models.load(location);
                if (!model.id().equals(id)) {
                    throw new UserException("model " + location + " is " + model.id() + " here, and was " + id
                            + " when the topology was submitted");
                }
                LOADED.put(id, new WeakReference<>(model));
            }
            return model;
        }
    }
}
