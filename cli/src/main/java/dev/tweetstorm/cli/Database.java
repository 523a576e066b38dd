package dev.tweetstorm.cli;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.Schema;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UserException;
import org.jspecify.annotations.Nullable;

/** The AsterixDB that a command works with: the user's own if the settings name one, else the embedded one. */
final class Database implements AutoCloseable {
    private final Settings settings;
    private final @Nullable EmbeddedServer server;
    private @Nullable String url;

    Database(Settings settings) {
        this.settings = settings;
        server = settings.get(Keys.URL).isEmpty() ? embedded(settings) : null;
    }

    static EmbeddedServer embedded(Settings settings) {
        return new EmbeddedServer(settings.get(Keys.DATA_DIR), settings.get(Keys.SERVER_HEAP), Terminal::say);
    }

    boolean isEmbedded() {
        return server != null;
    }

    /** Starts the server if need be, sees to the schema, and returns the address. */
    String connect() {
        url = server == null ? settings.get(Keys.URL) : server.use().url();
        ensureSchema(url, settings);
        return url;
    }

    /** The settings with which a sink reaches this database, once it is connected. */
    Settings forSink() {
        if (server == null) {
            return settings;
        }
        Settings local = settings.with(Keys.URL, requireNonNull(url));
        local = settings.get(Keys.FEED_SOCKET).isEmpty() ? local.with(Keys.FEED_SOCKET, "127.0.0.1:0") : local;
        return settings.get(Keys.WRITER) == Keys.Writer.AUTO ? local.with(Keys.WRITER, "feed") : local;
    }

    static void ensureSchema(String url, Settings settings) {
        try (AsterixClient client = new AsterixClient(url)) {
            Schema.ensure(client, settings.get(Keys.DATAVERSE));
        }
    }

    /** Starts the embedded server again if it has died. */
    void revive() {
        if (server != null && server.status().isEmpty() && !server.use().url().equals(url)) {
            throw new UserException(
                    "the embedded AsterixDB died, and another program has taken its port; run this again");
        }
    }

    String describe() {
        return server == null
                ? "AsterixDB at " + settings.get(Keys.URL)
                : "the embedded AsterixDB in " + settings.get(Keys.DATA_DIR);
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
