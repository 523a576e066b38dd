package dev.tweetstorm.cli;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.access.DataFolder;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged data folder is refused and left as it is, and a backup brings it back. Each test has its own copy of one folder. */
class DamageIT {
    private static final String BATCHES = "**/TweetBatches/0/TweetBatches/";

    @TempDir
    static Path original;

    @TempDir
    Path folder;

    private Path data;
    private boolean launches;

    enum Damage {
        NO_TRANSACTIONS("transactions", "transactions is missing"),
        NO_CHECKPOINT("transactions/checkpoint_*", "no checkpoint file"),
        NO_LOG("transactions/transaction_log_*", "no transaction_log file"),
        EMPTY_LOG("transactions/transaction_log_*", "cut short"),
        NO_PARTITION("partition-1", "partition-1/"),
        NO_CATALOGUE("**/Metadata", "Metadata is missing"),
        NO_TREE(BATCHES + "*_b", "TweetBatches has a file 0_*"),
        EMPTY_TREE(BATCHES + "*_b", "TweetBatches has a file 0_*"),
        HALF_TREE(BATCHES + "*_b", "TweetBatches has a file 0_*"),
        HALF_FILTER(BATCHES + "*_f", "TweetBatches has a file 0_*"),
        HALF_INDEX("**/ByCorpusAndStoredAt/*_b", "ByCorpusAndStoredAt has a file 1_*"),
        NO_DESCRIPTION(BATCHES + ".metadata", "lost its .metadata"),
        NO_INDEX_CHECKPOINT(BATCHES + ".idx_*", "lost its .idx_checkpoint");

        final String files;
        final String message;

        Damage(String files, String message) {
            this.files = files;
            this.message = message;
        }
    }

    @BeforeAll
    static void store() throws Exception {
        Launch.start(original, Launch.QUICK, "run", Launch.EXAMPLE, "--data-dir", "data")
                .end()
                .ok();
    }

    @BeforeEach
    void copy() throws IOException {
        data = folder.resolve("data");
        FileUtils.copyDirectory(original.resolve("data").toFile(), data.toFile());
    }

    private Launch.Ended command(String... arguments) throws Exception {
        String[] all = ArrayUtils.addAll(arguments, "--data-dir", "data");
        return launches ? Launch.start(folder, Launch.QUICK, all).closeInput().end() : InJvm.run(folder, all);
    }

    private List<Path> matching(String glob) throws IOException {
        Path root = data.resolve("asterixdb");
        try (Stream<Path> paths = Files.walk(root)) {
            List<Path> found = paths.filter(path ->
                            root.getFileSystem().getPathMatcher("glob:" + glob).matches(root.relativize(path)))
                    .toList();
            assertThat(found).isNotEmpty();
            return found;
        }
    }

    private void inflict(Damage damage) throws IOException {
        for (Path path : matching(damage.files)) {
            if (damage.name().startsWith("NO_")) {
                FileUtils.forceDelete(path.toFile());
            } else {
                try (FileChannel file = FileChannel.open(path, StandardOpenOption.WRITE)) {
                    file.truncate(damage.name().startsWith("HALF_") ? file.size() / 2 : 0);
                }
            }
        }
    }

    private Map<File, Long> contents() {
        return FileUtils.listFiles(data.toFile(), null, true).stream()
                .collect(toMap(file -> file, file -> Uncheck.get(() -> FileUtils.checksumCRC32(file))));
    }

    private void assertRefused(String message, String... arguments) throws Exception {
        Map<File, Long> before = contents();
        Launch.Ended ended = command(arguments);
        assertThat(ended.err()).contains("is damaged", message, "db restore").hasLineCount(1);
        assertThat(ended.status()).isEqualTo(1);
        assertThat(ended.out()).isEmpty();
        assertThat(contents()).isEqualTo(before);
    }

    private String count() throws Exception {
        return command("query", "SELECT VALUE count(*) FROM Tweets").ok().out().strip();
    }

    /** There is no inventory after a crash, or in a folder of the first release. */
    @ParameterizedTest
    @EnumSource
    void isFoundWithoutAnInventory(Damage damage) throws Exception {
        Files.delete(data.resolve("asterixdb/inventory.json"));
        inflict(damage);
        assertRefused(damage.message, "query", "SELECT VALUE count(*) FROM Tweets");
    }

    /** The merging of repeats changes records like this, and none of their indexed times. */
    @Test
    void aFlushThatLeavesAnIndexAsItWasIsNoDamage() throws Exception {
        command("query", "UPSERT INTO TweetBatches (SELECT VALUE object_put(b, 'window', 'other') FROM TweetBatches b)")
                .ok();
        assertThat(matching(BATCHES + "1_1_b")).hasSize(1);
        assertThat(matching("**/ByCorpusAndStoredAt/*_b")).hasSize(1);
        assertThat(count()).isEqualTo("20");
    }

    @Test
    void aLoadThatLeavesAPartitionEmptyIsNoDamage() throws Exception {
        Path row = Files.writeString(folder.resolve("row.json"), "{\"id\":\"one\"}");
        command(
                        "query",
                        "CREATE DATAVERSE Mine; USE Mine; CREATE TYPE T AS {id: string}; CREATE DATASET Tweets(T) PRIMARY KEY id;"
                                + " LOAD DATASET Tweets USING localfs (('path' = 'nc1://" + row
                                + "'), ('format' = 'json'))")
                .ok();
        assertThat(count()).isEqualTo("20");
    }

    /** The server makes such checkpoints only after minutes of writing, so they are made here. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLogFileThatTheServerHasLetGoIsNotMissed(boolean lastIsSharp) throws Exception {
        Files.delete(data.resolve("asterixdb/inventory.json"));
        Path firstLog = data.resolve("asterixdb/transactions/first-log");
        Files.deleteIfExists(firstLog);
        JsonMapper json = new JsonMapper();
        Path only = matching("transactions/checkpoint_0").get(0);
        ObjectNode sharp = (ObjectNode) json.readTree(only.toFile());
        json.writeValue(only.toFile(), sharp.deepCopy().put("sharp", false).put("minMCTFirstLsn", 1));
        if (lastIsSharp) {
            json.writeValue(only.resolveSibling("checkpoint_1").toFile(), sharp.put("id", 1));
        } else {
            assertRefused("transaction_log_0 is missing", "db", "start");
            String log = matching("transactions/transaction_log_*").get(0).toString();
            Files.writeString(firstLog, log.replaceFirst(".*_", ""));
        }
        assertThat(count()).isEqualTo("20");
    }

    @Test
    void aChangedByteIsFoundByEveryCommand() throws Exception {
        launches = true;
        try (RandomAccessFile tree =
                new RandomAccessFile(matching(BATCHES + "*_b").get(0).toFile(), "rw")) {
            tree.seek(200);
            tree.writeInt(7);
        }
        assertRefused("has changed", "run", Launch.EXAMPLE);
        assertRefused("has changed", "db", "backup", "backup.zip");
        assertThat(command("doctor").out()).contains("is damaged");
        assertThat(folder.resolve("backup.zip")).doesNotExist();
    }

    @Test
    void whatACrashLeavesIsNoDamageButTheLossOfItsLogIs() throws Exception {
        long pid =
                command("db", "start", "--json").ok().json().get(0).get("pid").asLong();
        command(
                        "query",
                        "DELETE FROM TweetBatches b; COMPACT DATASET TweetBatches; INSERT INTO Health {'id': 'only in the log'}")
                .ok();
        Path log = matching("transactions/transaction_log_*").get(0);
        await().atMost(Launch.PATIENCE)
                .until(() -> Long.parseLong(Files.readString(data.resolve("asterixdb/log-end"))
                                        .strip())
                                % (256 << 20)
                        == Files.size(log));
        ProcessHandle server = ProcessHandle.of(pid).orElseThrow();
        server.destroyForcibly();
        server.onExit().join();
        Files.writeString(matching(BATCHES + ".metadata").get(0).resolveSibling("7_7_b"), "a flush that was under way");

        byte[] whole = Files.readAllBytes(log);
        Files.write(log, Arrays.copyOf(whole, whole.length - 1));
        assertRefused("cut short", "db", "start");
        Files.write(log, whole);
        assertThat(command("query", "SELECT VALUE h.id FROM Health h").ok().out())
                .contains("only in the log");
        assertThat(count()).isEqualTo("0");
    }

    @Test
    void aBackupOfARunningServerMendsADamagedFolder() throws Exception {
        Files.writeString(DataFolder.open(data, DataFolder.Part.SPOOL).resolve("deferred"), "posts");
        command("db", "start").ok();
        command("db", "backup", "backup.zip").ok();
        // The server keeps its port only if that is still free.
        assertThat(command("db", "status").ok().out()).startsWith("AsterixDB is running at");
        assertThat(Files.getPosixFilePermissions(folder.resolve("backup.zip")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        command("db", "stop").ok();
        inflict(Damage.NO_TRANSACTIONS);
        FileUtils.deleteDirectory(data.resolve("spool").toFile());

        byte[] backup = Files.readAllBytes(folder.resolve("backup.zip"));
        Map<File, Long> before = contents();
        // One byte alone may lie in a header that means nothing.
        for (int at = backup.length / 3; at < backup.length / 2; at += 37) {
            backup[at] ^= 1;
        }
        for (byte[] bad : List.of(backup, Arrays.copyOf(backup, backup.length / 2))) {
            Files.write(folder.resolve("bad.zip"), bad);
            assertThat(command("db", "restore", "bad.zip").err()).contains("damaged or not a backup");
            assertThat(contents()).isEqualTo(before);
        }

        JsonNode restored =
                command("db", "restore", "backup.zip", "--json").ok().json().get(0);
        assertThat(count()).isEqualTo("20");
        assertThat(data.resolve("spool/deferred")).hasContent("posts");
        assertThat(Path.of(restored.get("replaced").asText(), "asterixdb/partition-0"))
                .isNotEmptyDirectory();
    }

    @Test
    void aRestoreThatWasCutShortIsNotTakenForAnEmptyFolder() throws Exception {
        command("db", "backup", "backup.zip").ok();
        Files.writeString(DataFolder.open(data, DataFolder.Part.RESTORING).resolve("swapping"), "");
        for (Path path : matching("{partition-?,transactions,inventory*}")) {
            FileUtils.forceDelete(path.toFile());
        }
        assertThat(command("query", "SELECT 1").err()).contains("run tweetstorm db restore again");
        command("db", "restore", "backup.zip").ok();
        assertThat(count()).isEqualTo("20");
    }

    @Test
    void aBackupOverwritesNoOtherFileAndARestoreWritesNowhereElse() throws Exception {
        Files.writeString(folder.resolve("notes.txt"), "mine");
        assertThat(command("db", "backup", "notes.txt").err()).contains("is not a backup");
        assertThat(InJvm.run(folder, "db", "backup", "b.zip", "--data-dir", "nowhere")
                        .err())
                .contains("there is no database");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(folder.resolve("odd.zip")))) {
            zip.setComment("Tweetstorm backup");
            for (String name : List.of("format-version", "spool/../../notes.txt")) {
                zip.putNextEntry(new ZipEntry(name));
                zip.write('1');
            }
        }
        assertThat(command("db", "restore", "odd.zip").err()).contains("not a backup");
        assertThat(folder.resolve("notes.txt")).hasContent("mine");
    }
}
