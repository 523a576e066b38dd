package dev.tweetstorm.tweets.read;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** A wrapping around files of posts, such as a compression or an archive. {@code ServiceLoader} finds them. */
public interface Container {
    /** How many of a file's first bytes {@link #starts} may need. */
    int HEAD = 512;

    /** Takes what is inside. */
    interface Contents {
        /** For the one thing that a compression holds, which may be another container. */
        void only(String container, InputStream in) throws IOException;

        /** For a file of an archive. It is read only if it may hold posts. */
        void member(String container, String name, IOSupplier<InputStream> opener) throws IOException;

        /** For rows that have been made into CSV or JSON in UTF-8. A part has a name if there are several; it is then passed over if it is no table of posts. */
        void rows(String container, String part, InputStream in) throws IOException;

        /** Gives these unpacked bytes, and fails when there are too many. */
        InputStream limited(InputStream unpacked) throws IOException;
    }

    /** The head may be shorter than {@link #HEAD}. */
    boolean starts(byte[] head);

    /** @param file where the same bytes lie, if they are a file's own */
    void unpack(InputStream in, @Nullable Path file, Contents out) throws IOException;
}
