package dev.tweetstorm.cli;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UsageException;
import java.io.IOException;
import java.time.Duration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "query", description = "Run SQL++ on what is stored, and print one JSON value a line.")
final class QueryCommand implements Runnable {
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
        try (Database database = new Database(settings);
                AsterixClient client = new AsterixClient(database.connect())) {
            Terminal.say("Asking " + database.describe());
            Statement statement = Statement.of(
                    sql + "\n;", 0, request -> request.writeStringField("dataverse", settings.get(Keys.DATAVERSE)));
            try {
                output.print(results -> client.run(statement, Duration.ZERO, results));
            } catch (IOException e) {
                throw client.explain(e);
            }
        }
    }
}
