package dev.tweetstorm.cli.data;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.query.UserQuery;
import dev.tweetstorm.tweets.faults.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run SQL++ on what is stored, and print one JSON value a line.")
public final class QueryCommand implements Runnable {
    @Parameters(
            paramLabel = "SQL++",
            description = "The dataverse is already in use: SELECT VALUE count(*) FROM Tweets")
    String sql;

    @Option(
            names = "--lenient",
            description = "Give the answer even if a field is unknown or a value has the wrong type.")
    boolean lenient;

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
        UserQuery typed = new UserQuery(sql, !lenient);
        Database.use(settings, store -> {
            Terminal.say("Asking " + Database.describe(settings));
            UserQuery query = typed.forFieldsOf(store);
            output.print(query.columns(), results -> query.run(store, results, Terminal::say));
        });
    }
}
