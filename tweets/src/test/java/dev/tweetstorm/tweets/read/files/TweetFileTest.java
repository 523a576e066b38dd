package dev.tweetstorm.tweets.read.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.DetectedFormat;
import dev.tweetstorm.tweets.read.Read;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TweetFileTest {
    private static final String GOOD = "{\"text\":\"good\"}\n";

    @TempDir
    Path folder;

    private final List<Chunk> chunks = new ArrayList<>();

    private void read(byte[] content, ReadOptions options) throws IOException {
        TweetFile.expand(List.of(Files.write(folder.resolve("in"), content).toString()))
                .get(0)
                .read(options, notice -> {}, chunks::add);
    }

    private void read(String content) throws IOException {
        read(content.getBytes(UTF_8), ReadOptions.DEFAULTS);
    }

    private static byte[] gzip(String... members) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String member : members) {
            try (OutputStream out = new GZIPOutputStream(bytes)) {
                out.write(member.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void readsEveryMemberOfAGzipFileThatArrivesSlowly() throws IOException {
        InputStream slow = new SequenceInputStream(
                new ByteArrayInputStream(gzip(GOOD)), new ByteArrayInputStream(gzip(GOOD, GOOD)));
        new Unpacker(ReadOptions.DEFAULTS, notice -> {}, chunks::add, new DetectedFormat()).read("-", slow, null);
        assertThat(chunks.stream().mapToInt(Chunk::size).sum()).isEqualTo(3);
    }

    @Test
    void aGzipFileThatIsCutShortGivesWhatItHasAndFails() throws IOException {
        byte[] whole = gzip(GOOD.repeat(10));
        assertThatThrownBy(() -> read(Arrays.copyOf(whole, whole.length - 4), ReadOptions.DEFAULTS))
                .isInstanceOf(UserException.class)
                .hasMessageContaining("ends too early");
        assertThat(chunks).extracting(Chunk::size).containsExactly(10);
    }

    @Test
    void aFileWithNothingToReadSaysWhatWasExpected() {
        assertThatThrownBy(() -> read("price,amount\n1,2\n"))
                .hasMessageContainingAll("expected JSON", "--text-column", "price,amount");
        assertThatThrownBy(() -> read("{\"words\":\"a\"}"))
                .hasMessageContainingAll("no record could be read", "--text-column");
    }

    @Test
    void utf16WithoutAByteOrderMarkNeedsItsEncodingNamed() throws IOException {
        byte[] file = "id\ttext\n1\tgrün".getBytes(StandardCharsets.UTF_16BE);
        assertThatThrownBy(() -> read(file, ReadOptions.DEFAULTS)).hasMessageContaining("--encoding");
        chunks.clear();
        read(file, Read.options(StandardCharsets.UTF_16, Map.of()));
        assertThat(chunks.get(0).tweets().get(Field.TEXT, 0)).isEqualTo("grün");
    }

    @Test
    void stopsSoonAfterAFieldIsRenamed() {
        assertThatThrownBy(() -> read(GOOD.repeat(5_000) + "{\"words\":\"a\"}\n".repeat(50_000)))
                .hasMessageContainingAll("max-rejected-share", ":5001:");
        assertThat(chunks).hasSize(6);
    }

    @Test
    void aKeptColumnsTypeGoesByLaterRowsToo() throws IOException {
        read(
                ("text,shop\n" + "good,12\n".repeat(500) + "bad,007\n").getBytes(UTF_8),
                Read.options(UTF_8, Map.of(), "shop"));
        assertThat(chunks.get(0).tweets().get(Field.EXTRA, 0)).isEqualTo("{\"shop\":\"12\"}");
    }

    @Test
    void aFolderStandsForItsVisibleFilesInOrder() throws IOException {
        Files.createDirectories(folder.resolve("sub"));
        for (String name : List.of("b", "sub/c", "a", ".DS_Store", "_SUCCESS")) {
            Files.writeString(folder.resolve(name), GOOD);
        }
        assertThat(TweetFile.expand(List.of(folder.toString())))
                .extracting(file -> folder.relativize(Path.of(file.name())).toString())
                .containsExactly("a", "b", "sub/c");
    }

    @Test
    void aSlowPipeDoesNotHoldBackItsTweets() throws Exception {
        BlockingQueue<Chunk> arrived = new LinkedBlockingQueue<>();
        PipedInputStream in = new PipedInputStream();
        FutureTask<Object> reading = new FutureTask<>(() -> {
            new Unpacker(ReadOptions.DEFAULTS, notice -> {}, arrived::add, new DetectedFormat()).read("-", in, null);
            return "done";
        });
        try (PipedOutputStream out = new PipedOutputStream(in)) {
            out.write(GOOD.getBytes(UTF_8));
            new Thread(reading).start();
            assertThat(arrived.poll(30, TimeUnit.SECONDS))
                    .extracting(Chunk::size)
                    .isEqualTo(1);
        }
        assertThat(reading.get()).isEqualTo("done");
    }
}
