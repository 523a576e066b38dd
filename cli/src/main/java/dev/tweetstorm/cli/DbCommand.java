package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "db", description = "Keep the embedded AsterixDB up between commands.")
final class DbCommand implements Callable<Integer> {
    enum Action {
        START,
        STATUS,
        STOP
    }

    @Parameters(paramLabel = "start|status|stop", description = "status exits with 1 when it is not running.")
    Action action;

    @Mixin
    SettingFlags flags;

    @Override
    public Integer call() {
        Settings settings = flags.settings();
        Optional<EmbeddedServer.Address> running;
        try (EmbeddedServer server = Database.embedded(settings)) {
            if (action == Action.START) {
                Database.ensureSchema(server.use().url(), settings);
                server.keep();
            } else if (action == Action.STOP && !server.stop()) {
                Terminal.say("Another command is using it; it will stop when that ends.");
            }
            running = server.status();
        }
        Path folder = settings.get(Keys.DATA_DIR);
        ObjectNode status = JsonNodeFactory.instance
                .objectNode()
                .put("running", running.isPresent())
                .putNull("url")
                .put("dataDir", folder.toString());
        running.ifPresent(address -> status.put("url", address.url()).put("pid", address.pid()));
        Terminal.result(
                flags.json
                        ? status.toString()
                        : running.map(address -> "AsterixDB is running at " + address.url() + " (process "
                                                + address.pid() + ")")
                                        .orElse("AsterixDB is not running")
                                + ", with its data in " + folder);
        return action == Action.STATUS && running.isEmpty() ? Main.FAILURE : 0;
    }
}
