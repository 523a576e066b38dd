package dev.tweetstorm.cli.data;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run SQL++ on what is stored, and print one JSON value a line.")
public final class QueryCommand implements Runnable {
    @Parameters(
            paramLabel = "SQL++",
            description = "The dataverse is already in use: SELECT VALUE count(*) FROM Tweets")
    String sql;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        Settings settings = flags.settings();
        if (sql.isBlank()) {
            throw new UsageException("the query is empty");
        }
        Database.use(settings, store -> {
            Terminal.say("Asking " + Database.describe(settings));
            output.print(results -> store.query(sql, results));
        });
    }
}
