package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.topology.TestDatabase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(180)
class SchemaIT {
    private final TestDatabase db = new TestDatabase();

    private void migrate(String dataverse, String... later) throws IOException {
        new Schema(
                        new Dataverse(db.client, dataverse),
                        Stream.concat(Schema.MIGRATIONS.stream(), Stream.of(later))
                                .toList())
                .migrate();
    }

    private List<String> layoutOf(String dataverse) {
        String where = " m WHERE m.DataverseName = '" + dataverse + "' AND if_missing(m.PendingOp, 0) = 0";
        return Stream.of(
                        "[m.DatasetName, m.IndexName, m.SearchKey] FROM Metadata.`Index`",
                        "[m.DatatypeName, m.Derived] FROM Metadata.`Datatype`",
                        "[m.DatasetName, m.DatasetType] FROM Metadata.`Dataset`",
                        "[m.Name, m.Params] FROM Metadata.`Function`")
                .flatMap(part -> db.query("SELECT VALUE " + part + where).stream())
                .map(row -> row.toString().replace(dataverse, ""))
                .sorted()
                .toList();
    }

    @Test
    void theFirstReleasesDataverseEndsAsANewOneWithItsPosts() throws IOException {
        String old = db.dataverse + "Old";
        db.query(
                "CREATE DATAVERSE " + old + "; USE " + old + ";"
                        + IOUtils.resourceToString("/first-release.sqlpp", UTF_8)
                        + "UPSERT INTO FormatVersion {'id': 'tweetstorm', 'version': 1};"
                        + "UPSERT INTO TweetBatches {'id': 'r', 'window': 'ann:1', 'corpus': 'c', 'model': 'm', 'span': 's', 'storedAt': current_datetime(), 'arrivedAt': current_datetime(), 'earliest': current_datetime(), 'latest': current_datetime(), 'tweets': [{'id': '1', 'text': 'kept', 'sentiment': 'positive', 'score': 0.5}]}");

        migrate(old);

        assertThat(layoutOf(old)).isNotEmpty().isEqualTo(layoutOf(db.dataverse));
        assertThat(db.strings("SELECT VALUE t.text FROM " + old + ".Tweets t")).containsExactly("kept");
        List<Posts.Batch> written = new ArrayList<>();
        new Posts(new Dataverse(db.client, old)).forEachWritten("c", "ann", 0, written::add);
        assertThat(written).extracting(Posts.Batch::id).containsExactly("r");
    }

    @Test
    void aMigrationThatIsCutShortIsFinishedByTheNextCommandAndThenNeverRunsAgain() throws IOException {
        String first = "CREATE DATASET Later(WorkerHealth) IF NOT EXISTS PRIMARY KEY id;";
        String version = "SELECT VALUE v.version FROM FormatVersion v";

        assertThatThrownBy(() -> migrate(db.dataverse, first + "DROP DATASET Absent;"))
                .isInstanceOf(StatementException.class);
        assertThat(db.strings(version)).containsExactly("1");
        migrate(db.dataverse, first + "UPSERT INTO Later {'id': 'done'};");
        migrate(db.dataverse, "DROP DATASET Later;");

        assertThat(db.strings(version)).containsExactly("2");
        assertThat(db.count("Later l")).isOne();
    }

    @Test
    void commandsThatStartTogetherMakeOneWholeDataverse() throws Exception {
        ExecutorService commands = Executors.newCachedThreadPool();
        try {
            for (int round = 0; round < 3; round++) {
                String dataverse = db.dataverse + "Race" + round;
                Callable<List<String>> command = () -> {
                    migrate(dataverse);
                    return List.of();
                };
                for (Future<?> each : commands.invokeAll(Collections.nCopies(4, command))) {
                    each.get();
                }
                assertThat(layoutOf(dataverse)).isEqualTo(layoutOf(db.dataverse));
            }
        } finally {
            commands.shutdown();
        }
    }

    @Test
    void aDataverseOfAnotherProgramOrALaterReleaseIsLeftAlone() {
        db.query("UPSERT INTO FormatVersion {'id': 'tweetstorm', 'version': 2}");
        assertThatThrownBy(() -> migrate(db.dataverse)).hasMessageContainingAll("format version 2", "upgrade");

        db.query("CREATE DATAVERSE Theirs; CREATE TYPE Theirs.Tweet AS {id: bigint}");
        assertThatThrownBy(() -> migrate("Theirs")).hasMessageContaining("did not make");
    }
}
