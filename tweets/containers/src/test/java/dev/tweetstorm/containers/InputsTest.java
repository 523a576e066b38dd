package dev.tweetstorm.containers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The samples are model-written, in the shapes that the tools write. pyarrow and openpyxl wrote the Parquet files and the workbook. */
class InputsTest {
    private static final Path INPUTS = Path.of("src/test/resources/inputs");
    private static final byte[] GOOD = "{\"id\":1,\"text\":\"good\"}\n".getBytes(UTF_8);

    @TempDir
    Path folder;

    private final List<String> notices = new ArrayList<>();

    static Stream<Map.Entry<String, JsonNode>> samples() throws IOException {
        return new ObjectMapper()
                .readTree(INPUTS.resolve("expected.json").toFile())
                .propertyStream();
    }

    private List<Map<String, String>> read(Path file) {
        List<Map<String, String>> posts = new ArrayList<>();
        TweetFile.expand(List.of(file.toString()))
                .get(0)
                .read(ReadOptions.DEFAULTS.requiringDates(), notices::add, chunk -> {
                    assertThat(chunk.rejected()).isEmpty();
                    Tweets tweets = chunk.tweets();
                    IntStream.range(0, chunk.size())
                            .forEach(row -> posts.add(Map.of(
                                    "id",
                                    tweets.get(Field.ID, row),
                                    "text",
                                    tweets.get(Field.TEXT, row),
                                    "author",
                                    tweets.get(Field.AUTHOR, row),
                                    "lang",
                                    tweets.get(Field.LANG, row),
                                    "createdAt",
                                    tweets.createdAt()[row] == Tweets.NO_TIME
                                            ? ""
                                            : Instant.ofEpochMilli(tweets.createdAt()[row])
                                                    .toString())));
                });
        return posts;
    }

    private static byte[] packed(String compression, byte[] bytes) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(compression, all)) {
            out.write(bytes);
        }
        return all.toByteArray();
    }

    private static byte[] tar(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (TarArchiveOutputStream out = new TarArchiveOutputStream(all)) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                TarArchiveEntry entry = new TarArchiveEntry(file.getKey());
                entry.setSize(file.getValue().length);
                out.putArchiveEntry(entry);
                out.write(file.getValue());
                out.closeArchiveEntry();
            }
        }
        return all.toByteArray();
    }

    private Path file(byte[] bytes) throws IOException {
        return Files.write(folder.resolve("input"), bytes);
    }

    @ParameterizedTest
    @MethodSource("samples")
    void aSampleGivesItsPostsAloneAndInAnyPacking(Map.Entry<String, JsonNode> sample) throws IOException {
        byte[] bytes = Files.readAllBytes(INPUTS.resolve(sample.getKey()));
        for (byte[] input : List.of(
                bytes,
                packed("xz", bytes),
                packed(
                        "gz",
                        tar(Map.of(
                                "./a/" + sample.getKey(),
                                bytes,
                                "README.txt",
                                new byte[9],
                                "a/._x.csv",
                                new byte[9]))))) {
            List<Map<String, String>> posts = read(file(input));
            assertThat(posts)
                    .hasSize(sample.getValue().size())
                    .extracting(post -> post.get("id"))
                    .doesNotHaveDuplicates();
            IntStream.range(0, posts.size())
                    .forEach(i -> sample.getValue().get(i).forEachEntry((field, value) -> assertThat(posts.get(i))
                            .containsEntry(field, value.asText())));
        }
        assertThat(notices.stream().anyMatch(notice -> notice.contains("spreadsheet")))
                .isEqualTo(sample.getKey().matches(".*(-ids.csv|xlsx)"));
    }

    @Test
    void anAccountsArchiveGivesItsOwnersTweetsAndNothingElse() throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(all)) {
            for (List<String> file : List.of(
                    List.of(
                            "data/tweets-part1.js",
                            "window.YTD.tweets.part1 = [{\"tweet\":{\"id_str\":\"2\",\"full_text\":\"tea\"}}]"),
                    List.of("data/direct-messages.js", "window.YTD.direct_messages.part0 = [{\"text\":\"private\"}]"),
                    List.of(
                            "data/account.js",
                            "window.YTD.account.part0 = [{\"account\":{\"username\" : \"ann\"}}]"))) {
                zip.putNextEntry(new ZipEntry(file.get(0)));
                zip.write(file.get(1).getBytes(UTF_8));
            }
        }
        assertThat(read(file(all.toByteArray())))
                .extracting(post -> post.get("author") + " " + post.get("text"))
                .containsExactly("ann tea");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gz", "zstd", "bzip2", "xz"})
    void joinedStreamsAreReadAndOneThatIsCutShortIsAnError(String compression) throws IOException {
        byte[] one = packed(compression, GOOD);
        assertThat(read(file(ArrayUtils.addAll(one, one)))).hasSize(2);
        assertThatThrownBy(() -> read(file(Arrays.copyOf(one, one.length - 6)))).isInstanceOf(UserException.class);
    }

    @Test
    void whatUnpacksTooFarOrTooDeepIsRefused() throws IOException {
        byte[] blanks = new byte[80 << 20];
        Arrays.fill(blanks, (byte) '\n');
        System.arraycopy(GOOD, 0, blanks, 0, GOOD.length);
        assertThatThrownBy(() -> read(file(packed("zstd", blanks)))).hasMessageContaining("input.max-expansion");
        byte[] nested = GOOD;
        for (int layer = 0; layer < 6; layer++) {
            nested = packed("gz", nested);
        }
        Path deep = file(nested);
        assertThatThrownBy(() -> read(deep)).hasMessageContaining("5 layers");
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy.parquet", "zstd.parquet", "workbook.xlsx", "account-archive.zip"})
    void damageGivesAnErrorForTheUser(String name) throws IOException {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            byte[] bytes = Files.readAllBytes(INPUTS.resolve(name));
            bytes[random.nextInt(bytes.length)] ^= (byte) (1 << random.nextInt(8));
            TweetFile damaged =
                    TweetFile.expand(List.of(file(bytes).toString())).get(0);
            Throwable fault = catchThrowable(() -> damaged.read(ReadOptions.DEFAULTS, notice -> {}, chunk -> {}));
            assertThat(fault).satisfiesAnyOf(none -> assertThat(none).isNull(), error -> assertThat(error)
                    .isInstanceOf(UserException.class));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatIsWrittenIsReadBack(boolean asWorkbook) throws IOException {
        List<TableWriter.Column> columns = List.of(
                new TableWriter.Column("id", TableWriter.Kind.TEXT),
                new TableWriter.Column("text", TableWriter.Kind.TEXT),
                new TableWriter.Column("createdAt", TableWriter.Kind.TIME));
        String text = "=1+1 <b> _x0041_ \"😍\"\nmore";
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try (TableWriter writer = asWorkbook ? new XlsxTable(columns, out) : new ParquetTable(columns, out)) {
            for (int row = 0; row < 2_500; row++) {
                writer.write(Arrays.asList(
                        Long.toString(1_765_000_000_000_120_001L + row),
                        text,
                        row == 1
                                ? null
                                : Instant.ofEpochSecond(1_700_000_000L + row).atOffset(ZoneOffset.UTC)));
            }
        }
        List<Map<String, String>> posts = read(file(out.toByteArray()));
        assertThat(posts).hasSize(2_500).allMatch(post -> post.get("text").equals(text));
        assertThat(posts.get(1)).containsEntry("createdAt", "");
        assertThat(posts.get(2_499))
                .containsEntry("id", "1765000000000122500")
                .containsEntry("createdAt", "2023-11-14T22:54:59Z");
    }
}
