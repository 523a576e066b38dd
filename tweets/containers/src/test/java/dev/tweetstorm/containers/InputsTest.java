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
import io.airlift.compress.lz4.Lz4Compressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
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
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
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

    private static byte[] zip(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(all)) {
            for (Map.Entry<String, byte[]> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                zip.write(file.getValue());
            }
        }
        return all.toByteArray();
    }

    @Test
    void aLongPostOfAnArchiveIsWholePackedOrNot() throws IOException {
        String start = "Tea is a drink that rewards patience, and so does this kettle";
        Map<String, byte[]> files = Map.of(
                "data/tweets.js", """
                window.YTD.tweets.part0 = [
                {"tweet":{"id_str":"1","created_at":"Tue Mar 05 10:00:00 +0000 2024","full_text":"@bo %s… https://t.co/a"}},
                {"tweet":{"id_str":"2","created_at":"Tue Mar 05 10:00:01 +0000 2024","full_text":"short"}},
                {"tweet":{"id_str":"3","created_at":"Wed Mar 06 10:00:00 +0000 2024","full_text":"%s"}}]
                """.formatted(start, start).getBytes(UTF_8), "data/note-tweet.js", """
                window.YTD.note_tweet.part0 = [
                {"noteTweet":{"noteTweetId":"9","createdAt":"2024-03-05T10:00:01.000Z","core":{"text":"%s, which leaks"}}}]
                """.formatted(
                                start)
                        .getBytes(UTF_8));
        Path unpacked = Files.createDirectories(folder.resolve("archive/data")).getParent();
        for (Map.Entry<String, byte[]> file : files.entrySet()) {
            Files.write(unpacked.resolve(file.getKey()), file.getValue());
        }
        for (Path archive : List.of(file(zip(files)), unpacked)) {
            assertThat(read(archive))
                    .extracting(post -> post.get("text"))
                    .containsExactly("@bo " + start + ", which leaks", "short", start);
        }
    }

    @Test
    void aWorkbookWithLocalTimesIsReadByItsAddresses() {
        assertThat(read(INPUTS.resolve("talkwalker.xlsx")))
                .extracting(post -> post.get("id") + " " + post.get("author") + " " + post.get("createdAt"))
                .containsExactly(
                        "1904062892471345729 fernwick 2025-03-24T06:49:04Z",
                        "1904142441641009729 maplejo 2025-03-24T12:05:10Z");
    }

    @Test
    void aWorkbookMayHaveItsDatesInIso8601() {
        assertThat(read(INPUTS.resolve("iso-dates.xlsx")))
                .extracting(post -> post.get("text") + " " + post.get("createdAt"))
                .containsExactly("a t=\"d\" b 2024-03-05T10:00:00Z", "tea 2024-03-06T00:00:00Z");
    }

    @Test
    void onlyTheTypeOfADateIsChangedHoweverASheetArrives() throws IOException {
        String sheet = "<c r=\"A1\" t=\"d\"><v> t=\"d\"</v></c><c t=\"dd\" st=\"d\"/><c  t=\"d\"/>";
        for (int step = 1; step < 9; step++) {
            int most = step;
            ByteArrayOutputStream out = new ByteArrayOutputStream();
            InputStream in = new ByteArrayInputStream(sheet.getBytes(UTF_8)) {
                @Override
                public synchronized int read(byte[] bytes, int offset, int length) {
                    return super.read(bytes, offset, Math.min(length, most));
                }
            };
            assertThat(IsoDateCells.retype(in, out)).isTrue();
            assertThat(out.toString(UTF_8))
                    .isEqualTo("<c r=\"A1\" t=\"str\"><v> t=\"d\"</v></c><c t=\"dd\" st=\"d\"/><c  t=\"str\"/>");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theOlderLz4IsReadWithHadoopsFramesAndWithout(boolean isFramed) throws IOException {
        byte[] half = "tea and more tea, ".repeat(40).getBytes(UTF_8);
        byte[] block = new byte[2 * half.length];
        int packed = new Lz4Compressor().compress(half, 0, half.length, block, 0, block.length);
        byte[] frame = ByteBuffer.allocate(8 + packed)
                .putInt(half.length)
                .putInt(packed)
                .put(block, 0, packed)
                .array();
        byte[] page = isFramed ? ArrayUtils.addAll(frame, frame) : Arrays.copyOf(block, packed);
        byte[] expected = isFramed ? ArrayUtils.addAll(half, half) : half;
        assertThat(new Codecs(in -> in)
                        .getDecompressor(CompressionCodecName.LZ4)
                        .decompress(BytesInput.from(page), expected.length)
                        .toInputStream()
                        .readAllBytes())
                .isEqualTo(expected);
    }

    @Test
    void aWorkbookMarksOuterSpacesToBeKept() throws IOException {
        Path workbook = folder.resolve("out.xlsx");
        try (OutputStream out = Files.newOutputStream(workbook);
                XlsxTable table = new XlsxTable("posts", List.of("text"), out)) {
            table.write(Arrays.asList(" a\u001Bb "));
        }
        try (java.util.zip.ZipFile zip = new java.util.zip.ZipFile(workbook.toFile())) {
            assertThat(zip.getInputStream(zip.getEntry("xl/sharedStrings.xml")))
                    .asString(UTF_8)
                    .contains("<t xml:space=\"preserve\"> a_x001B_b </t>");
        }
        assertThat(read(workbook)).extracting(post -> post.get("text")).containsExactly(" a\u001Bb ");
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
