package dev.tweetstorm.models.load;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.tweets.ModelSpec;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;

/** A kind of model other than the LSTM. Implementations are found by {@link java.util.ServiceLoader}. */
public interface ModelFamily {
    /** Receives the notices and progress of a download. */
    record Listener(Consumer<String> notices, Consumer<String> progress) {
        public static final Listener SILENT = new Listener(notice -> {}, progress -> {});
    }

    /** Returns the model's folder if the name refers to this family's hub, and downloads it if necessary. */
    default Optional<Path> fetch(ModelSpec spec, Listener listener) throws IOException {
        return Optional.empty();
    }

    /** Opens a model of this family whatever its labels mean, or as a sentence encoder. The result is empty if the name is not of this family. */
    default Optional<TextModel> openForTexts(String name, boolean asEncoder, Listener listener) throws IOException {
        return Optional.empty();
    }

    /** Returns whether this file or folder holds a model of this family. */
    boolean owns(Path path) throws IOException;

    /** Checks and opens a model. It keeps working if its files are then removed, or another is moved into its place. */
    Model open(ModelSpec spec, Path path) throws IOException;

    /** Returns the files, by name, of a folder that opens as the same model without the spec's options. */
    default Map<String, IOSupplier<InputStream>> parts(ModelSpec spec, Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            return files.filter(Files::isRegularFile)
                    .collect(toMap(
                            file -> folder.relativize(file).toString(), file -> () -> Files.newInputStream(file)));
        }
    }
}
