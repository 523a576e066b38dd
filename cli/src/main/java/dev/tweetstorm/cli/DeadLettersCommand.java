package dev.tweetstorm.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.DeadLetterStore;
import dev.tweetstorm.asterixdb.client.DeadLetterStore.By;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead-letters", description = "Look at the records that were rejected, or try them again.")
final class DeadLettersCommand implements Runnable {
    enum Action {
        LIST,
        EXPORT,
        REPLAY
    }

    @Parameters(
            index = "0",
            paramLabel = "list|export|replay",
            description = {
                "list: the newest, with their places and causes.",
                "export: all, with their records.",
                "replay: read them again with these flags, and store and remove those that now work."
            })
    Action action;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "For replay: an export in which you have mended the records.")
    @Nullable
    Path file;

    @Option(names = "--corpus", paramLabel = "NAME", description = "Only those of this corpus.")
    @Nullable
    String corpus;

    @Option(names = "--cause", paramLabel = "CODE", description = "Only those with this cause, such as no-text.")
    @Nullable
    String cause;

    @Option(names = "--source", paramLabel = "NAME", description = "Only those from this source, as list spells it.")
    @Nullable
    String source;

    @Option(names = "--limit", paramLabel = "N", description = "For list (default: ${DEFAULT-VALUE}).")
    int limit = 100;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    OutputFlags output;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags.Keep keep;

    @Mixin
    SettingFlags.Input input;

    @Override
    public void run() {
        Map<By, String> wanted = wanted();
        if (limit < 1) {
            throw new UsageException("--limit must be 1 or more, not " + limit);
        }
        if (file != null && (action != Action.REPLAY || !wanted.isEmpty())) {
            throw new UsageException("only replay takes a FILE, and then replays all of it");
        }
        Settings settings = flags.settings();
        try (Database database = new Database(settings);
                AsterixClient client = new AsterixClient(database.connect())) {
            DeadLetterStore store = new DeadLetterStore(client, settings.get(Keys.DATAVERSE));
            try {
                if (action == Action.REPLAY) {
                    replay(store, wanted, settings);
                } else {
                    print(store, wanted);
                }
            } catch (IOException e) {
                throw client.explain(e);
            }
        }
    }

    private Map<By, String> wanted() {
        Map<By, String> wanted = new EnumMap<>(By.class);
        Optional.ofNullable(corpus).ifPresent(name -> wanted.put(By.CORPUS, name));
        Optional.ofNullable(source).ifPresent(name -> wanted.put(By.SOURCE, name));
        if (cause != null) {
            List<String> codes = Arrays.stream(DeadLetter.Cause.values())
                    .map(DeadLetter.Cause::code)
                    .toList();
            String code = cause.toLowerCase(Locale.ROOT);
            if (!codes.contains(code)) {
                throw new UsageException(
                        "--cause must be one of " + String.join(", ", codes) + ", not '" + cause + "'");
            }
            wanted.put(By.CAUSE, code);
        }
        return wanted;
    }

    private void print(DeadLetterStore store, Map<By, String> wanted) throws IOException {
        output.print(out -> {
            if (action == Action.LIST) {
                store.list(wanted, limit, out);
            } else {
                store.forEach(wanted, out);
            }
        });
    }

    private void replay(DeadLetterStore store, Map<By, String> wanted, Settings settings) throws IOException {
        try (LetterReplay replay = new LetterReplay(store, settings)) {
            if (file == null) {
                store.forEach(wanted, letter -> replay.add(Letter.of(letter, false)));
            } else {

                Letter.readAll(file, replay::add);
            }
            replay.finish();
            Terminal.result(
                    flags.json
                            ? JsonNodeFactory.instance
                                    .objectNode()
                                    .put("replayed", replay.replayed())
                                    .put("stored", replay.stored())
                                    .put("remaining", replay.remaining())
                                    .toString()
                            : Terminal.format(
                                    "Replayed %,d dead letters: %,d tweets stored, %,d letters remain",
                                    replay.replayed(), replay.stored(), replay.remaining()));
        }
    }
}
