package dev.tweetstorm.cli.common;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** A folder beside a file that is being made. It is removed when that is done, and on Ctrl-C. */
public final class WorkFolder implements AutoCloseable {
    public final Path path;

    public WorkFolder(Path file) throws IOException {
        path = Files.createTempDirectory(
                requireNonNull(file.toAbsolutePath().getParent()), file.getFileName() + ".part-");
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
