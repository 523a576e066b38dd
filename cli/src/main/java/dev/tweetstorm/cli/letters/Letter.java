package dev.tweetstorm.cli.letters;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.Dates;
import dev.tweetstorm.tweets.read.OwnJson;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetReader;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A dead letter as it is stored or exported, and how its record is read again. */
record Letter(
        String id,
        String corpus,
        String source,
        long position,
        int item,
        long time,
        String cause,
        String header,
        String record,
        boolean cut,
        boolean exported) {
    private static final JsonMapper JSON = new JsonMapper();

    /** @throws IllegalArgumentException if a field is missing */
    static Letter of(JsonNode letter, boolean exported) {
        return new Letter(
                text(letter, "id"),
                text(letter, "corpus"),
                text(letter, "source"),
                letter.path("position").asLong(),
                letter.path("item").asInt(),
                timeOf(letter.path("time").asText()),
                text(letter, "cause"),
                letter.path("header").asText(),
                text(letter, "record"),
                letter.path("cut").asBoolean(),
                exported);
    }

    /** A letter whose time was lost or damaged in an editor gets the present time. */
    private static long timeOf(String text) {
        try {
            return new Dates(ReadOptions.DateOrder.UNKNOWN).millis(text);
        } catch (DateTimeException e) {
            return System.currentTimeMillis();
        }
    }

    private static String text(JsonNode letter, String field) {
        if (!letter.path(field).isTextual()) {
            throw new IllegalArgumentException("it has no \"" + field + "\" that is a string");
        }
        return Utf8.wellFormed(letter.path(field).asText());
    }

    static void readAll(Path export, Consumer<Letter> out) {
        long number = 1;
        try (MappingIterator<JsonNode> letters =
                JSON.readerFor(JsonNode.class).readValues(Files.newInputStream(export))) {
            for (; letters.hasNextValue(); number++) {
                out.accept(of(letters.nextValue(), true));
            }
        } catch (JsonProcessingException | IllegalArgumentException e) {
            throw new UserException(
                    export + ": letter " + number + " is not JSON as dead-letters export writes it: "
                            + (e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage()),
                    e);
        } catch (IOException e) {
            throw UserException.cannot("read " + export, e);
        }
    }

    /** @throws UserException with the reason, unless all of the record can now be read */
    List<Chunk> read(ReadOptions options, Consumer<String> notices) {
        if (cut) {
            throw new UserException("only its start was kept");
        }
        List<Chunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder(source, InstantSource.fixed(Instant.ofEpochMilli(time)), chunks::add);
        builder.identifyBy(() -> position + ((long) item << 40));
        try {
            if (cause.equals(DeadLetter.Cause.REFUSED.code()) || cause.equals(DeadLetter.Cause.UNSCORABLE.code())) {
                readStored(builder);
            } else {
                boolean needsDate = cause.equals(DeadLetter.Cause.BAD_DATE.code());
                new TweetReader(builder, needsDate ? options.inUtf8().requiringDates() : options.inUtf8(), notices)
                        .readFile(new ByteArrayInputStream((header + "\n" + text(options.encoding())).getBytes(UTF_8)));
            }
        } catch (IOException e) {
            throw UserException.cannot("read it", e);
        }
        chunks.stream().flatMap(chunk -> chunk.rejected().stream()).findFirst().ifPresent(again -> {
            throw new UserException(again.message());
        });
        if (chunks.isEmpty()) {
            throw new UserException("it holds no record");
        }
        chunks.forEach(chunk -> Arrays.fill(chunk.tweets().positions(), position));
        // A file's name is its absolute path.
        return source.startsWith("/") ? chunks.stream().map(Chunk::archived).toList() : chunks;
    }

    /** Decodes the record. One that was not UTF-8 is kept with a character per byte, unless the user fixed it in an export. */
    private String text(Charset encoding) {
        if (!cause.equals(DeadLetter.Cause.NOT_UTF8.code())
                || !ISO_8859_1.newEncoder().canEncode(record)) {
            return record;
        }
        if (encoding.equals(UTF_8) && !exported) {
            throw new UserException("it is not UTF-8; name its encoding with --encoding");
        }
        return encoding.equals(UTF_8) ? record : new String(record.getBytes(ISO_8859_1), encoding);
    }

    /** A tweet that could be read is kept as it would have been stored, so the input flags do not apply to it. */
    private void readStored(ChunkBuilder builder) throws IOException {
        Draft draft = new OwnJson().read(record.getBytes(UTF_8));
        if (draft.has(Field.TEXT)) {
            builder.add(position, draft);
        }
        builder.flush();
    }
}
