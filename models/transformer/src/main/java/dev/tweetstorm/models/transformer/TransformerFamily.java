package dev.tweetstorm.models.transformer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.models.hub.HubSettings;
import dev.tweetstorm.models.hub.Repository;
import dev.tweetstorm.models.hub.Snapshot;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.text.Digest;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;

/** Opens folders that have a config.json, and fetches those that are named on the hub. */
public final class TransformerFamily implements ModelFamily {
    @Override
    public Optional<Path> fetch(ModelSpec spec, Listener listener) throws IOException {
        return spec.name().startsWith(ModelSpec.HUB)
                ? Optional.of(fetch(spec, HubSettings.of(System.getenv()), listener))
                : Optional.empty();
    }

    /** Checks the configuration first, so that an unusable model is refused before its weights are downloaded. */
    static Path fetch(ModelSpec spec, HubSettings settings, Listener listener) throws IOException {
        return fetch(spec, settings, listener, config -> {
            var unused = LabelMap.of(config, spec.labels());
        });
    }

    private static Path fetch(ModelSpec spec, HubSettings settings, Listener listener, Consumer<Config> check)
            throws IOException {
        Snapshot snapshot = new Snapshot(Repository.named(spec.name()), Config.FILE, settings, listener);
        Config config = Config.read(spec.name(), snapshot.get(Config.FILE));
        check.accept(config);
        ModelFiles files = ModelFiles.choose(
                config, spec.int8(), snapshot.isOffline() ? "its cached copy" : "it", snapshot::has, snapshot::get);
        for (String file : files.all()) {
            snapshot.get(file);
        }
        snapshot.remember();
        return snapshot.folder();
    }

    @Override
    public Optional<TextModel> openForTexts(String name, boolean asEncoder, Listener listener) throws IOException {
        ModelSpec spec = ModelSpec.of(name, 0);
        Consumer<Config> check = asEncoder ? config -> {} : Config::requireClassifier;
        Path folder = name.startsWith(ModelSpec.HUB)
                ? fetch(spec, HubSettings.of(System.getenv()), listener, check)
                : Path.of(name);
        if (!owns(folder)) {
            return Optional.empty();
        }
        Config config = Config.read(name, folder.resolve(Config.FILE));
        check.accept(config);
        Options options = Options.of(spec, folder, config);
        Subwords subwords = new Subwords(folder, config, options.mask());
        try {
            return Optional.of(new TextTransformer(
                    config,
                    asEncoder,
                    subwords,
                    Sessions.open(folder, filesIn(folder, config, options), config, false, asEncoder)));
        } catch (IOException | RuntimeException e) {
            subwords.close();
            throw e;
        }
    }

    @Override
    public boolean owns(Path path) {
        return Files.isRegularFile(path.resolve(Config.FILE));
    }

    @Override
    public Model open(ModelSpec spec, Path folder) throws IOException {
        Config config = Config.read(spec.name(), folder.resolve(Config.FILE));
        Options options = Options.of(spec, folder, config);
        LabelMap labels = LabelMap.of(config, options.labels());
        ModelFiles files = filesIn(folder, config, options);
        MessageDigest hash = Digest.sha256();
        List<String> languages = HubCard.in(folder).languages();
        hash.update((labels.outputs() + " " + languages + " " + options.int8() + " " + options.mask()
                        + (options.aspects() ? " aspects" : ""))
                .getBytes(UTF_8));
        for (String file :
                files.all().stream().filter(name -> !name.equals(HubCard.FILE)).toList()) {
            Digest.update(hash, folder.resolve(file));
        }
        String id = options.name()
                + (options.int8() ? "-int8@" : "@")
                + HexFormat.of().formatHex(hash.digest(), 0, 6);
        Subwords subwords = new Subwords(folder, config, options.mask());
        try {
            return new TransformerModel(
                    id,
                    config,
                    labels,
                    languages,
                    options.aspects(),
                    subwords,
                    Sessions.open(folder, files, config, options.int8(), false));
        } catch (IOException | RuntimeException e) {
            subwords.close();
            throw e;
        }
    }

    private static ModelFiles filesIn(Path folder, Config config, Options options) throws IOException {
        return ModelFiles.choose(
                config, options.int8(), "it", file -> Files.isRegularFile(folder.resolve(file)), folder::resolve);
    }

    @Override
    public Map<String, IOSupplier<InputStream>> parts(ModelSpec spec, Path folder) throws IOException {
        Config config = Config.read(spec.name(), folder.resolve(Config.FILE));
        Options options = Options.of(spec, folder, config);
        Map<String, IOSupplier<InputStream>> parts = new TreeMap<>();
        filesIn(folder, config, options)
                .all()
                .forEach(file -> parts.put(file, () -> Files.newInputStream(folder.resolve(file))));
        parts.put(Options.FILE, () -> new ByteArrayInputStream(Config.JSON.writeValueAsBytes(options)));
        return parts;
    }
}
