package dev.tweetstorm.cli.letters;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.UsageException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead-letters", description = "Look at the records that were rejected, or try them again.")
public final class DeadLettersCommand implements Runnable {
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
        Filter wanted = Filter.of(corpus);
        wanted.cause = cause == null ? null : codeOf(cause);
        wanted.source = source;
        if (limit < 1) {
            throw new UsageException("--limit must be 1 or more, not " + limit);
        }
        if (file != null && (action != Action.REPLAY || corpus != null || cause != null || source != null)) {
            throw new UsageException("only replay takes a FILE, and then replays all of it");
        }
        Settings settings = flags.settings();
        Database.use(settings, store -> {
            switch (action) {
                case LIST ->
                    output.print(
                            List.of("time", "corpus", "source", "position", "cause", "message"),
                            out -> store.deadLetters().list(wanted, limit, out));
                case EXPORT ->
                    output.print(List.of(), out -> store.deadLetters().forEach(wanted, out));
                case REPLAY -> replay(store, wanted, settings);
            }
        });
    }

    private static String codeOf(String cause) {
        List<String> codes = Arrays.stream(DeadLetter.Cause.values())
                .map(DeadLetter.Cause::code)
                .toList();
        if (!codes.contains(cause.toLowerCase(Locale.ROOT))) {
            throw new UsageException("--cause must be one of " + String.join(", ", codes) + ", not '" + cause + "'");
        }
        return cause.toLowerCase(Locale.ROOT);
    }

    private void replay(Store store, Filter wanted, Settings settings) throws IOException, InterruptedException {
        try (LetterReplay replay = new LetterReplay(store, settings)) {
            if (file == null) {
                store.deadLetters().forEach(wanted, letter -> replay.add(Letter.of(letter, false)));
            } else {

                Letter.readAll(file, replay::add);
            }
            replay.finish();
            Terminal.result(
                    flags.json,
                    Terminal.object()
                            .put("replayed", replay.replayed)
                            .put("stored", replay.stored)
                            .put("remaining", replay.remaining),
                    "Replayed %,d dead letters: %,d tweets stored, %,d letters remain",
                    replay.replayed,
                    replay.stored,
                    replay.remaining);
        }
    }
}
