package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.server.EmbeddedServer;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.Engines;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Models;
import dev.tweetstorm.models.TokenIds;
import dev.tweetstorm.models.Vocabulary;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "doctor",
        description = "Say which engines and services work here, and what to do about those that do not.")
final class DoctorCommand implements Callable<Integer> {
    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags.Database databaseFlags;

    private final ObjectNode checks = JsonNodeFactory.instance.objectNode();

    /** Fails only if a run with these settings would. */
    @Override
    public Integer call() {
        Settings settings = flags.settings();
        check(
                "java",
                () -> Runtime.version() + ", " + Runtime.getRuntime().availableProcessors() + " cores, a heap of "
                        + (Runtime.getRuntime().maxMemory() >> 20) + " MiB");
        boolean ready = check("model", () -> Models.load(settings.get(Keys.MODEL), settings.modelMemory())
                .id());
        if (ready) {
            Model model = Models.load(settings.get(Keys.MODEL), settings.modelMemory());
            Engines.NAMES.forEach(
                    name -> check(name, () -> tryEngine(name, model).detail()));
            ready = check(
                    "engine",
                    () -> tryEngine(settings.get(Keys.ENGINE), model).engine().name() + " is what a run would use");
        }
        boolean reached = check("asterixdb", () -> database(settings));
        if (reached && !settings.get(Keys.URL).isEmpty()) {
            check("logging", () -> logging(settings));
        }
        ready &= reached;
        if (flags.json) {
            Terminal.result(checks.toString());
        } else {
            checks.properties()
                    .forEach(check -> Terminal.result(Terminal.format(
                            "%-3s %-10s %s",
                            check.getValue().path("ok").asBoolean() ? "ok" : "no",
                            check.getKey(),
                            Terminal.oneLine(check.getValue().path("detail").asText()))));
        }
        return ready ? 0 : Main.FAILURE;
    }

    private boolean check(String name, Supplier<String> test) {
        try {
            checks.putObject(name).put("ok", true).put("detail", test.get());
            return true;
        } catch (UserException e) {
            checks.putObject(name).put("ok", false).put("detail", e.getMessage());
            return false;
        }
    }

    private static Engines.Choice tryEngine(String name, Model model) {
        Engines.Choice choice = Engines.open(name, model);
        try (Engine engine = choice.engine()) {
            engine.probabilities(List.of(new TokenIds(new int[] {Vocabulary.PADDING}, new int[] {0, 1})));
            engine.fault().ifPresent(fault -> {
                throw new UserException(fault);
            });
        }
        return choice;
    }

    /** AsterixDB logs every statement's parameters at INFO, and those of one that fails unexpectedly at WARN. */
    private static String logging(Settings settings) {
        try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
            Optional<String> level = client.logLevel();
            if (level.filter(Set.of("ERROR", "FATAL", "OFF")::contains).isEmpty()) {
                throw new UserException(
                        level.map(name -> "at log.level " + name + ", AsterixDB writes")
                                        .orElse("AsterixDB may write")
                                + " the text of posts to its logs; set log.level=ERROR under [common] in its configuration, and restart it");
            }
            return "at log.level " + level.get() + ", AsterixDB logs no statements";
        }
    }

    private static String database(Settings settings) {
        if (settings.get(Keys.URL).isEmpty()) {
            EmbeddedServer.requireInstalled();
            Database.embedded(settings).requireIntact();
            return Database.embedded(settings)
                            .status()
                            .map(address -> "embedded, running at " + address.url())
                            .orElse("embedded, started when it is needed")
                    + ", with its data in " + settings.get(Keys.DATA_DIR);
        }
        try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
            try {
                client.list("SELECT VALUE 1;");
                return "answers at " + client.url();
            } catch (IOException e) {
                throw client.explain(e);
            }
        }
    }
}
