package dev.tweetstorm.topology;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.access.Passwords;
import dev.tweetstorm.access.WorkFolder;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.cascade.Cascade;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Keeps a corpus on its model until the user names another. The corpus has the model's id, and the data folder a copy of it, as the user's file
 * or the hub's may change.
 *
 * @param settings as the user gave them
 */
public record KeptModels(Settings settings, String corpus) {
    public KeptModels(Settings settings) {
        this(settings, settings.get(Keys.CORPUS));
    }

    private static Path folderOfDataverse(Settings settings) {
        return DataFolder.Part.MODELS
                .in(settings.get(Keys.DATA_DIR))
                .resolve(new Digest()
                        .add(Passwords.hiddenIn(settings.get(Keys.URL)))
                        .add(settings.get(Keys.DATAVERSE))
                        .finish());
    }

    private Path folder() {
        return folderOfDataverse(settings).resolve(new Digest().add(corpus).finish());
    }

    private Path copyOf(String id) {
        return folder().resolve(fileOf(id));
    }

    private static String fileOf(String id) {
        return StringUtils.substringAfterLast(id, "@") + Models.ARCHIVE;
    }

    /** Returns whether the model's family is known without asking the database. */
    public boolean isFamilyKnown() {
        return settings.isSet(Keys.MODEL) || !Files.isDirectory(folder());
    }

    /** Returns the settings with the corpus's model, unless they name one. */
    public Settings recall(Store store, Consumer<String> notices) throws IOException {
        if (settings.isSet(Keys.MODEL)) {
            return settings;
        }
        Corpus.ModelChoice choice =
                requireNonNullElse(store.corpora().get(corpus).model(), Corpus.ModelChoice.DEFAULT);
        if (choice.equals(Corpus.ModelChoice.DEFAULT)) {
            return settings;
        }
        Settings recalled = settings.with(Keys.MODEL, locate(choice.first()));
        boolean escalates = !settings.isSet(Keys.ESCALATE) && !choice.second().isEmpty();
        notices.accept("Corpus " + corpus + " is scored with model " + choice.first()
                + (escalates ? " and then " + choice.second() : "") + "; --model names another");
        return escalates
                ? recalled.with(Keys.ESCALATE, locate(choice.second()))
                        .with(Keys.ESCALATE_SHARE, Double.toString(choice.share()))
                : recalled;
    }

    private String locate(String id) {
        if (!Models.isBundled(id) && !Files.exists(copyOf(id))) {
            throw new UserException("corpus " + corpus + " is scored with model " + id + ", of which "
                    + settings.get(Keys.DATA_DIR) + " has no copy; name it, or another, with --model");
        }
        return Models.isBundled(id) ? id : copyOf(id).toString();
    }

    /** Makes this model, which was loaded from {@code spec}, the corpus's model. */
    public void remember(Store store, ModelSpec spec, Model model) throws IOException {
        Corpus.ModelChoice choice = model instanceof Cascade both
                ? new Corpus.ModelChoice(
                        keep(spec.alone(spec.name()), both.first()),
                        keep(spec.alone(spec.escalate()), both.second()),
                        both.share())
                : new Corpus.ModelChoice(keep(spec, model), "", 0);
        store.corpora().update(corpus, before -> before.scoredBy(choice));
        keepOnly(folder(), List.of(copyOf(choice.first()), copyOf(choice.second())));
    }

    private String keep(ModelSpec spec, Model model) throws IOException {
        if (Models.isBundled(spec.name())) {
            return spec.name();
        }
        // A pipe cannot be read again.
        Path named = Path.of(spec.name());
        boolean isPipe = Files.exists(named) && !Files.isRegularFile(named) && !Files.isDirectory(named);
        if (!isPipe && !Files.exists(copyOf(model.id()))) {
            DataFolder.open(settings.get(Keys.DATA_DIR), DataFolder.Part.MODELS);
            Files.createDirectories(folder());
            try (WorkFolder work = new WorkFolder(copyOf(model.id()));
                    InputStream in = Models.open(spec)) {
                Files.copy(in, work.file());
                work.finish();
            }
        }
        return model.id();
    }

    /** Returns the copy of a model that any corpus of the dataverse keeps. */
    static Optional<Path> anyCopyOf(Settings settings, String id) throws IOException {
        Path all = folderOfDataverse(settings);
        try (Stream<Path> corpora = Files.isDirectory(all) ? Files.list(all) : Stream.empty()) {
            return corpora.map(folder -> folder.resolve(fileOf(id)))
                    .filter(Files::exists)
                    .findAny();
        }
    }

    /** Removes the copies of corpora that are gone. */
    public static void forgetUnused(Settings settings, Store store) throws IOException {
        keepOnly(
                folderOfDataverse(settings),
                store.corpora().all().stream()
                        .map(each -> new KeptModels(settings, each.id()).folder())
                        .toList());
    }

    private static void keepOnly(Path folder, List<Path> wanted) throws IOException {
        try (Stream<Path> present = Files.isDirectory(folder) ? Files.list(folder) : Stream.empty()) {
            present.filter(path -> !wanted.contains(path)).forEach(path -> FileUtils.deleteQuietly(path.toFile()));
        }
    }
}
