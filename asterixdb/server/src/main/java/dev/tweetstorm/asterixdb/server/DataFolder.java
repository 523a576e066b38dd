package dev.tweetstorm.asterixdb.server;

import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder in which a user's data lasts, with its format version. */
public final class DataFolder {
    private static final String VERSION = "1";

    private DataFolder() {}

    /** Creates the folder if it is missing, and refuses one from a later release. */
    public static Path open(Path folder) {
        Path marker = folder.resolve("format-version");
        try {
            Files.createDirectories(folder);
            String version = Files.exists(marker) ? Files.readString(marker).strip() : "";
            if (version.isEmpty()) {
                Files.writeString(marker, VERSION + "\n");
            } else if (!version.equals(VERSION)) {
                throw new UserException("data folder " + folder + " has format version " + version
                        + ", and this release reads " + VERSION + "; upgrade Tweetstorm");
            }
            return folder;
        } catch (IOException e) {
            throw UserException.cannot("use data folder " + folder, e);
        }
    }
}
