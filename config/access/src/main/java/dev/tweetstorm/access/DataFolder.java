package dev.tweetstorm.access;

import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** The folder that holds a user's data between runs. It has a format version, and only its owner can read our files. */
public final class DataFolder {
    public static final String VERSION_FILE = "format-version";

    private static final String VERSION = "1";
    private static final Set<PosixFilePermission> PRIVATE = PosixFilePermissions.fromString("rwx------");

    public enum Part {
        ASTERIXDB,
        LOGS,
        UDF,
        SPOOL,
        POSITIONS,

        RUNNING,
        DEPLOYED,
        MODELS,
        RESTORING,
        REPLACED;

        public Path in(Path dataFolder) {
            return dataFolder.resolve(name().toLowerCase(Locale.ROOT));
        }
    }

    private DataFolder() {}

    /** Creates the folder if it is missing, closes it to other users, and refuses one from a later release. */
    public static Path open(Path folder) {
        Path marker = folder.resolve(VERSION_FILE);
        try {
            Files.createDirectories(folder);
            String version = Files.exists(marker) ? Files.readString(marker).strip() : "";
            if (!version.isEmpty()) {
                requireVersion("data folder " + folder, version);
            }
            close(folder);
            if (version.isEmpty()) {
                Files.writeString(marker, VERSION + "\n");
            }
            return folder;
        } catch (IOException e) {
            throw UserException.cannot("use data folder " + folder, e);
        }
    }

    /** Opens the folder, and returns one of its parts, which is created if it is missing. */
    public static Path open(Path folder, Part part) {
        return UserException.tryToGet(
                "use data folder " + folder,
                () -> Files.createDirectories(part.in(open(folder)), PosixFilePermissions.asFileAttribute(PRIVATE)));
    }

    public static void requireVersion(String holder, String version) {
        if (!version.equals(VERSION)) {
            throw new UserException(holder + " has format version " + version + ", and this release reads " + VERSION
                    + "; upgrade Tweetstorm");
        }
    }

    /** A folder that holds other things too, such as a home or /tmp, keeps its permissions; only our subfolders are closed. */
    private static void close(Path folder) throws IOException {
        List<Path> parts = Stream.of(Part.values())
                .map(part -> part.in(folder))
                .filter(Files::isDirectory)
                .toList();
        for (Path part : parts) {
            makePrivate(part);
        }
        try (Stream<Path> entries = Files.list(folder)) {
            if (entries.allMatch(entry -> parts.contains(entry)
                            || entry.getFileName().toString().matches(VERSION_FILE + "|counters|bench-\\d+"))
                    && Files.getOwner(folder).equals(Files.getOwner(Path.of("/proc/self")))) {
                makePrivate(folder);
            }
        }
    }

    private static void makePrivate(Path folder) throws IOException {
        if (!PRIVATE.containsAll(Files.getPosixFilePermissions(folder))) {
            Files.setPosixFilePermissions(folder, PRIVATE);
        }
    }
}
