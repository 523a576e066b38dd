package dev.tweetstorm.cli.data;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Parsers;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Filter;
import dev.tweetstorm.tweets.UsageException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "delete",
        description = "Delete the stored tweets, and dead letters, that meet all of the conditions given.")
public final class DeleteCommand implements Runnable {
    @Option(names = "--id", paramLabel = "ID", description = "With this id; may be repeated.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--author",
            paramLabel = "NAME",
            description = "By this author, in any letter case; may be repeated.")
    List<String> authors = new ArrayList<>();

    @Option(names = "--corpus", paramLabel = "NAME", description = "In this corpus (default: in any).")
    @Nullable
    String corpus;

    @Option(
            names = "--older-than",
            paramLabel = "TIME",
            description = "Stored longer ago than this, such as 30d or 12h.")
    @Nullable
    String age;

    @Option(names = "--dry-run", description = "Only say how many there are.")
    boolean dryRun;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Override
    public void run() {
        if (ids.isEmpty() && authors.isEmpty() && corpus == null && age == null) {
            throw new UsageException("say what to delete, with --id, --author, --corpus or --older-than");
        }
        Settings settings = flags.settings();
        if (corpus == null && !settings.get(Keys.CORPUS).equals(Settings.DEFAULTS.get(Keys.CORPUS))) {
            throw new UsageException(
                    "the setting corpus does not narrow a delete; give --corpus, or leave the setting out to delete from all");
        }
        Filter filter = Filter.ofPosts(corpus, ids, authors, age == null ? null : ago(age));
        if (filter.authors().contains("")) {
            throw new UsageException("--author needs a name");
        }
        Database.use(settings, store -> {
            long tweets = store.posts().count(filter);
            long letters = store.deadLetters().count(filter, Integer.MAX_VALUE);
            if (!dryRun) {
                store.posts().delete(filter);
                store.deadLetters().delete(filter);
                if (tweets > 0 && !flags.json) {
                    Terminal.say("The trends still count them, until you run: tweetstorm trends rebuild");
                }
            }
            Terminal.result(
                    flags.json,
                    Terminal.object()
                            .put("tweets", tweets)
                            .put("deadLetters", letters)
                            .put("dryRun", dryRun),
                    "%s %,d tweets and %,d dead letters from %s",
                    dryRun ? "Would delete" : "Deleted",
                    tweets,
                    letters,
                    Database.describe(settings));
        });
    }

    private static Instant ago(String age) {
        if (age.endsWith("M")) {
            throw new UsageException(
                    "--older-than " + age + " could mean months or minutes; give days, as in 180d, or min");
        }
        try {
            return Instant.now().minus(Parsers.duration(age));
        } catch (IllegalArgumentException e) {
            throw new UsageException("--older-than must be " + e.getMessage() + ", not '" + age + "'");
        }
    }
}
