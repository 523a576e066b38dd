package dev.tweetstorm.cli.common;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.topology.StoredModels;
import dev.tweetstorm.trends.Recount;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** The AsterixDB that a command works with: the user's own if the settings name one, else the embedded one. */
public final class Database implements AutoCloseable {
    public interface Work {
        void on(Store store) throws IOException, InterruptedException;
    }

    private final Settings settings;
    private final @Nullable EmbeddedServer server;
    private @Nullable String url;

    public Database(Settings settings) {
        this.settings = settings;
        server = settings.get(Keys.URL).isEmpty() ? embedded(settings) : null;
    }

    public static EmbeddedServer embedded(Settings settings) {
        return new EmbeddedServer(settings.get(Keys.DATA_DIR), settings.get(Keys.SERVER_HEAP), Terminal::say);
    }

    /** Connects, finishes what an earlier command has left, does the work, and lets go. A fault becomes one line. */
    public static void use(Settings settings, Work work) {
        try (Database database = new Database(settings);
                Store store = new Store(database.connect(), Terminal::say)) {
            // On Ctrl-C, this cancels the statement on the server.
            Runtime.getRuntime().addShutdownHook(new Thread(store::close));
            try {
                catchUp(store, settings, settings.isSet(Keys.CORPUS) ? settings.get(Keys.CORPUS) : null);
                work.on(store);
            } catch (IOException e) {
                throw store.explain(e);
            } catch (InterruptedException e) {
                throw new CancellationException();
            }
        }
    }

    /** Returns the upkeep for a command. */
    public static Upkeep upkeep(Store store, Settings settings) {
        return Recount.upkeep(store, new StoredModels(settings, store, Terminal::say));
    }

    /** A fault here is told and passed over, so that a user can still look into it. */
    public static void catchUp(Store store, Settings settings, @Nullable String corpus) throws InterruptedException {
        try {
            upkeep(store, settings).catchUp(corpus, false);
        } catch (StatementException e) {
            Terminal.say("The trends may be behind, as what an earlier command left could not be finished: " + e.words);
        } catch (IOException e) {
            throw store.explain(e);
        }
    }

    /** The corpus that the settings name or, if they name none, all. */
    public static List<Corpus> corpora(Store store, Settings settings) throws IOException {
        List<Corpus> all = store.corpora().all();
        List<Corpus> named = all.stream()
                .filter(corpus -> !settings.isSet(Keys.CORPUS) || corpus.id().equals(settings.get(Keys.CORPUS)))
                .toList();
        if (named.isEmpty() && settings.isSet(Keys.CORPUS)) {
            throw new UserException(describe(settings) + " has no corpus " + settings.get(Keys.CORPUS)
                    + (all.isEmpty()
                            ? ""
                            : "; it has " + all.stream().map(Corpus::id).collect(joining(", "))));
        }
        return named;
    }

    /** The corpus that the settings name, or the only one that there is. */
    public static Corpus oneCorpus(Store store, Settings settings) throws IOException {
        List<Corpus> corpora = corpora(store, settings);
        if (corpora.size() > 1) {
            throw new UsageException("give --corpus, with one of "
                    + corpora.stream().map(Corpus::id).collect(joining(", ")));
        }
        return corpora.isEmpty() ? Corpus.named(settings.get(Keys.CORPUS)) : corpora.get(0);
    }

    public static String describe(Settings settings) {
        return settings.get(Keys.URL).isEmpty()
                ? "the embedded AsterixDB in " + settings.get(Keys.DATA_DIR)
                : "AsterixDB at " + AsterixClient.withoutLogin(settings.get(Keys.URL));
    }

    /** Starts the server if need be, sees to the dataverse, and returns the settings with which to reach it. */
    public Settings connect() {
        Settings connected = settings;
        if (server != null) {
            url = server.use().url();
            connected = forEmbedded(settings, url);
        }
        try (Store store = new Store(connected, Terminal::say)) {
            if (server == null) {
                store.cancelAbandonedStatements();
            }
            store.migrate();
        }
        return connected;
    }

    private static Settings forEmbedded(Settings settings, String url) {
        Settings local = settings.with(Keys.URL, url);
        return settings.get(Keys.FEED_SOCKET).isEmpty() ? local.with(Keys.FEED_SOCKET, "127.0.0.1:0") : local;
    }

    /** Starts the embedded server again if it has died. */
    public void revive() {
        if (server != null && server.status().isEmpty() && !server.use().url().equals(url)) {
            throw new UserException(
                    "the embedded AsterixDB died, and another program has taken its port; run this again");
        }
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
