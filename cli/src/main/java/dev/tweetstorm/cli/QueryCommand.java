package dev.tweetstorm.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UsageException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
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
                AsterixClient client = new AsterixClient(database.connect());
                Rows rows = output.rows(List.of(), false)) {
            Terminal.say("Asking " + database.describe());
            ByteArrayOutputStream lines = new ByteArrayOutputStream();
            try {
                client.run(
                        Statement.of(
                                sql + "\n;",
                                0,
                                request -> request.writeStringField("dataverse", settings.get(Keys.DATAVERSE))),
                        Duration.ZERO,
                        value -> {
                            lines.writeBytes((value + "\n").getBytes(UTF_8));
                            if (lines.size() > 1 << 16) {
                                rows.add(lines.toByteArray());
                                lines.reset();
                            }
                        });
            } catch (IOException e) {
                throw client.explain(e);
            }
            rows.add(lines.toByteArray());
            rows.finish();
        }
    }
}
