package dev.tweetstorm.containers;

import dev.tweetstorm.access.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/** Gives random access to a container whose index is at its end. */
final class Seekable {
    private Seekable() {}

    /** Passes the reader the file, or else a temporary copy of the stream. */
    static void read(InputStream in, @Nullable Path file, IOConsumer<Path> reader) throws IOException {
        if (file != null) {
            reader.accept(file);
            return;
        }
        withCopy(copy -> Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING), reader);
    }

    /** Passes the reader a temporary file that the writer has filled. */
    static void withCopy(IOConsumer<Path> writer, IOConsumer<Path> reader) throws IOException {
        Path copy = Files.createTempFile(Scratch.folder(), "input", "");
        try {
            writer.accept(copy);
            reader.accept(copy);
        } finally {
            Files.delete(copy);
        }
    }
}
