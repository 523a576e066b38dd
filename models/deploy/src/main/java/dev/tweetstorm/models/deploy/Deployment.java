package dev.tweetstorm.models.deploy;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Tells a worker which model a topology starts with, and where later ones appear. Without a registry there are none. */
public record Deployment(String location, String id, ModelRegistry.@Nullable Address registry) implements Serializable {
    /** Of a model that this JVM has loaded from there. It stays open for as long as the JVM lasts. */
    public static Deployment of(String location, Model model) {
        return new Deployment(
                location,
                ModelLease.find(model.id())
                        .orElseGet(() -> ModelLease.of(model))
                        .model
                        .id(),
                null);
    }

    public Deployment on(ModelRegistry.Address address) {
        return new Deployment(location, id, address);
    }

    /** Finds a model in this JVM, in the registry or, if it is the first, where that came from. */
    ModelLease load(String wanted, @Nullable ModelRegistry opened, long memory) throws IOException {
        Optional<ModelLease> held = ModelLease.find(wanted);
        if (held.isPresent()) {
            return held.get();
        }
        Optional<Model> kept = opened == null
                ? Optional.empty()
                : opened.readFile(Plan.keyOf(wanted), file -> Models.unpack(wanted, file, memory));
        if (kept.isEmpty() && !wanted.equals(id)) {
            throw new UserException("model " + wanted + " is no longer kept");
        }
        Model model = kept.orElseGet(() -> Models.load(location, memory));
        if (!model.id().equals(wanted)) {
            model.close();
            throw new UserException("the file of model " + wanted + " has changed, and is now " + model.id());
        }
        return ModelLease.of(model);
    }
}
