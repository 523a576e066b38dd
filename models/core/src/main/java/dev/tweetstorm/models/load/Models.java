package dev.tweetstorm.models.load;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.models.cascade.Cascade;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Finds a model by a bundled name, by its path, or on a hub. A file that no other family recognises is read as an LSTM. */
public final class Models {
    /** A file with this extension holds the output of {@link #open}. */
    public static final String ARCHIVE = ".tweetstorm-model";

    private static final long CLASSIFIER_MEMORY = 64 << 20;
    private static final Set<String> BUNDLED = Set.of("default", "thesis");
    private static final List<ModelFamily> FAMILIES =
            ServiceLoader.load(ModelFamily.class, Models.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    /** These are the loads that {@link #prefetch} has started. The next {@link #load} of that name takes one over. */
    private static final Map<String, CompletableFuture<LstmModel>> PREFETCHED = new ConcurrentHashMap<>();

    private Models() {}

    /** Starts to load a bundled model, which then overlaps with a command's checks. Any other model may need a download, or fail. */
    public static void prefetch(String name) {
        if (isBundled(name)) {
            PREFETCHED.computeIfAbsent(name, bundled -> CompletableFuture.supplyAsync(() -> lstm(bundled)));
        }
    }

    public static Model load(String nameOrPath, long memory) {
        return load(ModelSpec.of(nameOrPath, memory), ModelFamily.Listener.SILENT);
    }

    /** Loads a model of any family. The caller closes it. */
    public static Model load(ModelSpec spec, ModelFamily.Listener listener) {
        if ((spec.int8() || !spec.labels().isEmpty())
                && Stream.of(spec.name(), spec.escalate())
                        .allMatch(name -> name.isEmpty() || isBundled(name) || Files.isRegularFile(Path.of(name)))) {
            throw new UsageException((spec.int8() ? "--int8" : "--model-labels")
                    + " needs a transformer, named with --model or --escalate");
        }
        return loadChecked(spec, listener);
    }

    private static Model loadChecked(ModelSpec spec, ModelFamily.Listener listener) {
        if (!spec.escalate().isEmpty()) {
            Model first = loadChecked(spec.alone(spec.name()), listener);
            try {
                Model second = loadChecked(spec.alone(spec.escalate()), listener);
                if (second.labels().size() < first.labels().size()) {
                    listener.notices()
                            .accept(
                                    second.id()
                                            + " never says neutral, so each post that is escalated to it becomes negative or positive");
                }
                return new Cascade(first, second, spec.share());
            } catch (RuntimeException e) {
                first.close();
                throw e;
            }
        }
        try {
            if (spec.name().endsWith(ARCHIVE)) {
                return unpack(spec.name(), locate(spec, listener), spec.memory());
            }
            CompletableFuture<LstmModel> started = PREFETCHED.remove(spec.name());
            if (started != null) {
                return started.join();
            }
            return isBundled(spec.name()) ? lstm(spec.name()) : read(spec, locate(spec, listener));
        } catch (IOException e) {
            throw UserException.cannot("read model " + spec.name(), e);
        }
    }

    private static Path locate(ModelSpec spec, ModelFamily.Listener listener) throws IOException {
        for (ModelFamily family : FAMILIES) {
            Optional<Path> fetched = family.fetch(spec, listener);
            if (fetched.isPresent()) {
                return fetched.get();
            }
        }
        if (!Files.exists(Path.of(spec.name()))) {
            throw new UserException("there is no model '" + spec.name()
                    + "'; give default, thesis, the path of a model's file or folder, or hf:OWNER/NAME");
        }
        return Path.of(spec.name());
    }

    static Model read(ModelSpec spec, Path path) throws IOException {
        Optional<ModelFamily> family = familyOf(path);
        if (family.isPresent()) {
            return family.get().open(spec, path);
        }
        if (Files.isDirectory(path)) {
            throw new UserException("the folder " + spec.name() + " is not a model, as it has no config.json");
        }
        try (InputStream in = Files.newInputStream(path)) {
            return ModelFile.read(spec.name(), in);
        }
    }

    /** A pipe can be read only once, so the families are not asked about one. */
    private static Optional<ModelFamily> familyOf(Path path) throws IOException {
        for (ModelFamily family : FAMILIES) {
            if ((Files.isRegularFile(path) || Files.isDirectory(path)) && family.owns(path)) {
                return Optional.of(family);
            }
        }
        return Optional.empty();
    }

    /** Loads a model for a caller that works only with LSTMs, and refuses other families. */
    public static LstmModel lstm(String nameOrPath) {
        try {
            if (nameOrPath.startsWith(ModelSpec.HUB)
                    || (!isBundled(nameOrPath) && familyOf(Path.of(nameOrPath)).isPresent())) {
                throw new UserException("model " + nameOrPath
                        + " is not an LSTM, which this needs; train --teacher makes one from any model");
            }
            try (InputStream in = open(nameOrPath)) {
                return ModelFile.read(nameOrPath, in);
            }
        } catch (IOException e) {
            throw UserException.cannot("read model " + nameOrPath, e);
        }
    }

    /** Loads any classifier of texts. The caller closes it. */
    public static TextModel classifier(String name, ModelFamily.Listener listener) {
        return forTexts(name, false, listener)
                .orElseGet(() -> TextModel.of(load(ModelSpec.of(name, CLASSIFIER_MEMORY), listener)));
    }

    /** Loads a sentence encoder. The caller closes it. */
    public static TextModel encoder(String name, ModelFamily.Listener listener) {
        return forTexts(name, true, listener)
                .orElseThrow(() -> new UsageException(
                        "an encoder is hf:OWNER/NAME or a folder with a config.json, and '" + name + "' is neither"));
    }

    private static Optional<TextModel> forTexts(String name, boolean asEncoder, ModelFamily.Listener listener) {
        try {
            for (ModelFamily family : FAMILIES) {
                Optional<TextModel> model = family.openForTexts(name, asEncoder, listener);
                if (model.isPresent()) {
                    return model;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw UserException.cannot("read model " + name, e);
        }
    }

    public static boolean isBundled(String nameOrPath) {
        return BUNDLED.contains(nameOrPath);
    }

    public static InputStream open(String nameOrPath) throws IOException {
        return open(ModelSpec.of(nameOrPath, 0));
    }

    /** Returns the model as one stream, which holds the bytes of its file or a zip. */
    public static InputStream open(ModelSpec spec) throws IOException {
        if (!spec.escalate().isEmpty()) {
            return ModelArchive.ofCascade(
                    () -> open(spec.alone(spec.name())), () -> open(spec.alone(spec.escalate())), spec.share());
        }
        if (isBundled(spec.name())) {
            return requireNonNull(Models.class.getResourceAsStream(spec.name() + ".safetensors"));
        }
        Path path = locate(spec, ModelFamily.Listener.SILENT);
        Optional<ModelFamily> family = Files.isDirectory(path) ? familyOf(path) : Optional.empty();
        return family.isPresent() ? ModelArchive.zip(family.get().parts(spec, path)) : Files.newInputStream(path);
    }

    /** Opens a file that holds what {@link #open} gave. {@code origin} names it in errors. */
    public static Model unpack(String origin, Path file, long memory) throws IOException {
        return ModelArchive.unpack(file, path -> read(ModelSpec.of(origin, memory), path));
    }
}
