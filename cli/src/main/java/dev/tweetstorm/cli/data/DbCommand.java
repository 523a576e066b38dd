package dev.tweetstorm.cli.data;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Flags;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.faults.UsageException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "db", description = "Keep the embedded AsterixDB up between commands, back it up, or restore it.")
public final class DbCommand implements Callable<Integer> {
    enum Action {
        START,
        STATUS,
        STOP,
        SETTLE,
        BACKUP,
        RESTORE
    }

    @Parameters(
            index = "0",
            paramLabel = "start|status|stop|settle|backup|restore",
            description = {
                "status: exits with 1 when it is not running.",
                "settle: waits until all repeats are merged and the trends are up to date.",
                "backup: checks the data, and writes it to FILE.",
                "restore: puts the data of FILE in place, and keeps what was there aside."
            })
    Action action;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The backup, a zip file.")
    @Nullable
    Path file;

    @Spec
    CommandSpec command;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Override
    public Integer call() throws InterruptedException {
        if ((file != null) != (action == Action.BACKUP || action == Action.RESTORE)) {
            throw new UsageException(file == null ? "give the backup's FILE" : "only backup and restore take a FILE");
        }
        Settings settings = flags.settings();
        if (action == Action.SETTLE) {
            Database.use(settings, store -> {
                Database.upkeep(store, settings).catchUp(null, true);
                boolean writing = store.corpora().writers().containsValue(true);
                Terminal.result(
                        flags.json,
                        Terminal.object().put("settled", true).put("writing", writing),
                        writing ? "What was stored so far is settled, but a run is writing more" : "All is settled");
            });
            return 0;
        }
        Flags.refuse(command, "is for db settle; the other actions are for the embedded AsterixDB", "--asterixdb");
        if (file != null && !settings.get(Keys.URL).isEmpty()) {
            throw new UsageException(
                    "backup and restore are for the embedded AsterixDB, and asterixdb.url names another");
        }
        try (EmbeddedServer server = Database.embedded(settings)) {
            return file == null ? control(server, settings) : copy(server, settings.get(Keys.DATA_DIR), file);
        }
    }

    private int copy(EmbeddedServer server, Path folder, Path backup) {
        ObjectNode result = Terminal.object().put("dataDir", folder.toString()).put("file", backup.toString());
        String text;
        if (action == Action.BACKUP) {
            server.backUp(backup);
            result.put("bytes", backup.toFile().length());
            text = Terminal.format(
                    "Backed up %s to %s (%,.1f MB)",
                    folder, backup, backup.toFile().length() / 1e6);
        } else {
            Optional<Path> replaced = server.restore(backup);
            result.put("replaced", replaced.map(Path::toString).orElse(null));
            text = "Restored " + backup + " to " + folder
                    + replaced.map(old -> "\nThe data that was there is now in " + old
                                    + "; delete it when you no longer need it")
                            .orElse("");
        }
        Terminal.result(flags.json ? result.toString() : text);
        return 0;
    }

    private int control(EmbeddedServer server, Settings settings) throws InterruptedException {
        if (action == Action.START) {
            try (Store store = new Store(settings.with(Keys.URL, server.use().url()), Terminal::say)) {
                store.migrate();
                Database.catchUp(store, settings, null);
            }
            server.keep();
        } else if (action == Action.STOP && !server.stop()) {
            Terminal.say("Another command is using it; it will stop when that ends.");
        }
        Optional<EmbeddedServer.Address> running = server.status();
        Path folder = settings.get(Keys.DATA_DIR);
        ObjectNode status = Terminal.object()
                .put("running", running.isPresent())
                .putNull("url")
                .put("dataDir", folder.toString());
        running.ifPresent(address -> status.put("url", address.url()).put("pid", address.pid()));
        String state = running.map(address -> "running at " + address.url() + " (process " + address.pid() + ")")
                .orElse("not running");
        Terminal.result(flags.json, status, "AsterixDB is %s, with its data in %s", state, folder);
        return action == Action.STATUS && running.isEmpty() ? ExitCode.SOFTWARE : 0;
    }
}
