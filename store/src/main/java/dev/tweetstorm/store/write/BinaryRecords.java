package dev.tweetstorm.store.write;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.tweetstorm.asterixdb.intake.Protocol;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.RecordSummary;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Towards;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Verdict;
import dev.tweetstorm.tweets.text.JsonBytes;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/** TweetBatch records in AsterixDB's binary form, each after its length. They hold what {@link BatchRecord#array} writes as JSON. Only one thread may use it. */
final class BinaryRecords {
    static final String SERVER = "0.9.8";

    /** The declared fields, whose order and types the encoding depends on. */
    static final String LAYOUT =
            "{id:string,window:string,corpus:string,model:string,storedAt:datetime,arrivedAt:datetime,earliest:datetime,latest:datetime,"
                    + "tweets:[{id:string,text:string,sentiment:string,score:double,createdAt:datetime?}]}";

    private static final int BATCH_FIELDS = 9;
    private static final int TWEET_FIELDS = 5;

    /** One of a tweet's undeclared fields. Those with no column are the store's own. */
    private record Open(
            String key, AdmBytes.Name name, @Nullable Field column) {}

    private static final List<Open> OPEN = Stream.concat(
                    Field.OPTIONAL.stream().map(field -> new Open(field.key, AdmBytes.Name.of(field.key), field)),
                    Stream.of("model", "arrivedAt", RecordSummary.HASH)
                            .map(key -> new Open(key, AdmBytes.Name.of(key), null)))
            .sorted(Comparator.comparingInt(open -> open.name.hash()))
            .toList();
    private static final byte[][] SENTIMENTS = Stream.of(Sentiment.values())
            .map(each -> new AdmBytes(16).string(each.label()).toByteArray())
            .toArray(byte[][]::new);
    /** These are the fields of a verdict, in the order of their hashes. */
    private static final AdmBytes.Name SCORE = AdmBytes.Name.of("score");

    private static final AdmBytes.Name SENTIMENT = AdmBytes.Name.of("sentiment");

    private static final ObjectReader JSON =
            Dataverse.JSON.reader().with(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY);

    final AdmBytes out;
    private final long storedAt = System.currentTimeMillis();
    private final Map<String, byte[]> topics = new HashMap<>();
    private final Map<String, AdmBytes.Name> topicNames = new HashMap<>();

    BinaryRecords(int expectedBytes) {
        out = new AdmBytes(expectedBytes);
    }

    /** Returns false if the record has a kept value that only the server can judge, such as a number of twenty digits. */
    boolean add(BatchRecord record) {
        int start = out.skip(Integer.BYTES);
        try {
            write(record);
            out.setInt(start, out.size() - start - Integer.BYTES);
        } catch (UncheckedIOException | ArithmeticException odd) {
            out.truncate(start);
        }
        if (out.size() - start > Protocol.MOST_RECORD_BYTES) {
            out.truncate(start);
        }
        return out.size() > start;
    }

    private void write(BatchRecord record) {

        int origin = out.putByte(AdmBytes.OBJECT).startRecord(true);
        int offset = out.putInt(BATCH_FIELDS).skip(Integer.BYTES * BATCH_FIELDS);
        for (String text : List.of(record.id, record.window, record.writer.corpus(), record.model)) {
            offset = mark(origin, offset);
            out.string(text);
        }
        for (long time : new long[] {storedAt, record.arrivedAt, record.earliest, record.latest}) {
            offset = mark(origin, offset);
            out.putLong(time);
        }
        var unused = mark(origin, offset);
        List<Open> present = OPEN.stream()
                .filter(open -> open.column == null
                        || record.parts.stream()
                                .anyMatch(part ->
                                        !part.tweets().column(open.column).isBlank()))
                .toList();
        out.list(AdmBytes.OBJECT, record.size(), place -> {
            int part = 0;
            int row = place;
            for (; row >= record.parts.get(part).size(); part++) {
                row -= record.parts.get(part).size();
            }
            tweet(record, record.parts.get(part), record.parts.get(part).from() + row, record.hashes[place], present);
        });
        out.openFields(origin, record.notes);
        out.endRecord(origin);
    }

    /** Notes that a declared field starts here, and returns the place of the next one's offset. */
    private int mark(int origin, int offset) {
        out.setInt(offset, out.size() - origin);
        return offset + Integer.BYTES;
    }

    private void tweet(BatchRecord record, BatchRecord.Part part, int row, long hash, List<Open> present) {
        Tweets tweets = part.tweets();
        Scores scores = part.scored().scores();
        int count = 0;
        for (int i = 0; i < present.size(); i++) {
            count += has(record, part, row, present.get(i)) ? 1 : 0;
        }
        boolean dated = tweets.createdAt()[row] != Tweets.NO_TIME;
        int origin = out.startRecord(true);
        // Two bits for each declared field: 11 if it is there, and 10 if it is missing.
        int offset = out.putInt(TWEET_FIELDS)
                .putByte(0xFF)
                .putByte(dated ? 0xEA : 0xAA)
                .skip(Integer.BYTES * TWEET_FIELDS);
        offset = mark(origin, offset);
        out.string(tweets.column(Field.ID), row);
        offset = mark(origin, offset);
        out.string(tweets.column(Field.TEXT), row);
        offset = mark(origin, offset);
        out.raw(SENTIMENTS[scores.sentiments()[row]]);
        offset = mark(origin, offset);
        out.putLong(Double.doubleToLongBits(JsonBytes.tenThousandths(scores.scores()[row]) / 10_000.0));
        var unused = mark(origin, offset);
        if (dated) {
            out.putLong(tweets.createdAt()[row]);
        }
        int list = out.openFields(origin, count);
        for (int i = 0, number = 0; number < count; i++) {
            if (has(record, part, row, present.get(i))) {
                out.field(origin, list, number++, present.get(i).name);
                value(record, part, row, hash, present.get(i));
            }
        }
        out.endRecord(origin);
    }

    private static boolean has(BatchRecord record, BatchRecord.Part part, int row, Open open) {
        return open.column != null
                ? part.tweets().column(open.column).length(row) > 0
                : open.key.equals(RecordSummary.HASH)
                        || !own(record, part, row, open).isEmpty();
    }

    private static String own(BatchRecord record, BatchRecord.Part part, int row, Open open) {
        return open.key.equals("model") ? record.ownModel(part, row) : record.ownArrival(part, row);
    }

    private void value(BatchRecord record, BatchRecord.Part part, int row, long hash, Open open) {
        if (open.key.equals(RecordSummary.HASH)) {
            out.putByte(AdmBytes.BIGINT).putLong(hash);
        } else if (open.column == null) {
            out.putByte(AdmBytes.STRING).string(own(record, part, row, open));
        } else if (open.column == Field.TOPICS) {
            out.raw(topics.computeIfAbsent(
                    part.tweets().get(open.column, row),
                    json -> new AdmBytes(64).json(parse(json)).toByteArray()));
        } else if (open.column == Field.TOWARDS) {
            towards(Towards.parse(part.tweets().get(open.column, row)));
        } else if (Field.COUNTS.contains(open.column)) {
            out.putByte(AdmBytes.BIGINT).putLong(Long.parseLong(part.tweets().get(open.column, row)));
        } else if (open.column.type == Field.Type.JSON) {
            out.json(parse(part.tweets().get(open.column, row)));
        } else {
            out.putByte(AdmBytes.STRING).string(part.tweets().column(open.column), row);
        }
    }

    /** Nearly every post of a topic has this field, and the general way through JSON is slow. */
    private void towards(Map<String, Verdict> verdicts) {
        List<String> names = new ArrayList<>(verdicts.keySet());
        names.sort(Comparator.comparingInt(topic -> nameOf(topic).hash()));
        int origin = out.putByte(AdmBytes.OBJECT).startRecord(true);
        int list = out.openFields(origin, names.size());
        for (int i = 0; i < names.size(); i++) {
            Verdict verdict = requireNonNull(verdicts.get(names.get(i)));
            int inner = out.field(origin, list, i, nameOf(names.get(i)))
                    .putByte(AdmBytes.OBJECT)
                    .startRecord(true);
            int fields = out.openFields(inner, 2);
            out.field(inner, fields, 0, SCORE)
                    .putByte(AdmBytes.DOUBLE)
                    .putLong(Double.doubleToLongBits(verdict.score() / 10_000.0));
            out.field(inner, fields, 1, SENTIMENT)
                    .putByte(AdmBytes.STRING)
                    .raw(SENTIMENTS[verdict.sentiment().ordinal()]);
            out.endRecord(inner);
        }
        out.endRecord(origin);
    }

    private AdmBytes.Name nameOf(String topic) {
        return topicNames.computeIfAbsent(topic, AdmBytes.Name::of);
    }

    private static JsonNode parse(String json) {
        return Uncheck.get(() -> JSON.readTree(json));
    }
}
