package dev.tweetstorm.access;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This process's private temporary folder. It holds a lock in it, so that the next process can clear away those of processes that were killed. */
public final class Scratch {
    private static final String PREFIX = "tweetstorm-scratch-";
    private static final String LOCK = "lock";

    private static @Nullable Path folder;
    private static @Nullable FileChannel lock;

    private Scratch() {}

    public static synchronized Path folder() throws IOException {
        // A system may clean its temporary files under a long run.
        if (folder == null || !Files.isDirectory(folder)) {
            discard();
            Path made = Files.createTempDirectory(PREFIX);
            clearAway(made);
            lock = FileChannel.open(made.resolve("new"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            var unused = lock.lock();
            Files.move(made.resolve("new"), made.resolve(LOCK));
            folder = made;
        }
        return folder;
    }

    private static void clearAway(Path own) throws IOException {
        try (DirectoryStream<Path> others = Files.newDirectoryStream(requireNonNull(own.getParent()), PREFIX + "*")) {
            for (Path other : others) {
                try {
                    if (Files.isDirectory(other, LinkOption.NOFOLLOW_LINKS)
                            && Files.getOwner(other).equals(Files.getOwner(own))
                            && isLeft(other)) {
                        remove(other);
                    }
                } catch (IOException inUse) {
                    // Its process is just making it, or another is removing it.
                }
            }
        }
    }

    private static boolean isLeft(Path other) throws IOException {
        try (FileChannel file = FileChannel.open(other.resolve(LOCK), StandardOpenOption.WRITE)) {
            return file.tryLock() != null;
        }
    }

    /** The lock goes last, so that a removal which is cut short is taken up again. */
    private static void remove(Path gone) throws IOException {
        try (Stream<Path> all = Files.walk(gone)) {
            all.filter(path -> !path.equals(gone.resolve(LOCK)))
                    .sorted(Comparator.reverseOrder())
                    .forEach(path -> path.toFile().delete());
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        Files.deleteIfExists(gone.resolve(LOCK));
        Files.delete(gone);
    }

    /** For a process that is about to end. */
    public static synchronized void discard() {
        try (FileChannel held = lock) {
            if (folder != null) {
                remove(folder);
            }
        } catch (IOException e) {
            // The next process clears it away.
        }
        folder = null;
        lock = null;
    }
}
