package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.JsonBytes;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.TextColumn;
import dev.tweetstorm.tweets.TweetJson;
import dev.tweetstorm.tweets.Tweets;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;

/**
 * One TweetBatch record on its way in: some rows of one chunk. Its id is a hash of its content, then a hyphen and a hash of its window. So
 * a write that is tried again overwrites itself, and a repeat never overwrites what was stored before.
 */
record BatchRecord(String id, Stamp stamp, ScoredChunk scored, int from, int to) {
    /** What all of a run's records say. */
    record Stamp(String corpus, String run) {}

    static BatchRecord of(Stamp stamp, ScoredChunk scored, int from, int to) {
        Tweets tweets = scored.chunk().tweets();
        Digest content = new Digest().add(stamp.corpus).add(scored.model());
        tweets.columns().forEach(column -> (column.isBlank() ? content.add(0) : content.add(column, from, to)).add(1));
        IntStream.range(from, Math.min(to, scored.scores().models().length))
                .forEach(row -> content.add(scored.scores().models()[row]));
        ByteBuffer times = ByteBuffer.allocate(Long.BYTES * (to - from));
        times.asLongBuffer().put(tweets.createdAt(), from, to - from);
        String id = content.add(times.array(), 0, times.capacity()).finish() + "-"
                + content.add(scored.window()).finish().substring(0, 12);
        return new BatchRecord(id, stamp, scored, from, to);
    }

    int size() {
        return to - from;
    }

    BatchRecord part(int start, int end) {
        return of(stamp, scored, start, end);
    }

    boolean hasTimes() {
        return Arrays.stream(scored.chunk().tweets().createdAt(), from, to).anyMatch(time -> time != Tweets.NO_TIME);
    }

    /** About the bytes of its JSON, before any escaping. */
    int bytes() {
        return 400
                + 95 * size()
                + scored.chunk().tweets().columns().stream()
                        .mapToInt(column -> column.start(to) - column.start(from))
                        .sum();
    }

    /** The records as a JSON array, in ASCII. */
    static byte[] array(List<BatchRecord> records) {
        long storedAt = System.currentTimeMillis();
        JsonBytes json =
                new JsonBytes(records.stream().mapToInt(BatchRecord::bytes).sum(), true).raw('[');
        for (int i = 0; i < records.size(); i++) {
            records.get(i).write(i == 0 ? json : json.raw(','), storedAt);
        }
        return json.raw(']').toByteArray();
    }

    private void write(JsonBytes json, long storedAt) {
        Chunk chunk = scored.chunk();
        LongSummaryStatistics times = times();
        json.raw("{\"id\":").string(id).raw(",\"window\":").string(scored.window());
        json.raw(",\"corpus\":").string(stamp.corpus).raw(",\"model\":").string(scored.model());
        json.raw(",\"storedAt\":").time(storedAt).raw(",\"arrivedAt\":").time(chunk.arrivedAt());
        json.raw(",\"earliest\":").time(times.getMin()).raw(",\"latest\":").time(times.getMax());
        notes(times.getMin()).forEachEntry((name, value) -> {
            json.raw(',').string(name).raw(':');
            var unused = value.isTextual() ? json.string(value.textValue()) : json.raw(value.toString());
        });
        json.raw(",\"tweets\":[");
        TweetJson tweets = new TweetJson(chunk.tweets(), json);
        for (int row = from; row < to; row++) {
            if (row > from) {
                json.raw(',');
            }
            tweets.open(scored.scores(), row);
            if (!ownModel(row).isEmpty()) {
                json.raw(",\"model\":").string(ownModel(row));
            }
            json.raw('}');
        }
        json.raw("]}");
    }

    /** Empty if it is the record's. */
    String ownModel(int row) {
        String model = scored.scores().model(row, "");
        return model.equals(scored.model()) ? "" : model;
    }

    LongSummaryStatistics times() {
        LongSummaryStatistics times = new LongSummaryStatistics();
        for (int row = from; row < to; row++) {
            times.accept(scored.chunk().timeOf(row));
        }
        return times;
    }

    /** Whether any post has a model of its own. */
    boolean isMixed() {
        return IntStream.range(from, Math.min(to, scored.scores().models().length))
                .anyMatch(row -> !ownModel(row).isEmpty());
    }

    /** The fields that its type does not declare. */
    ObjectNode notes(long earliest) {
        Tweets tweets = scored.chunk().tweets();
        TextColumn ids = tweets.column(Field.ID);
        TextColumn texts = tweets.column(Field.TEXT);
        TextColumn topics = tweets.column(Field.TOPICS);
        StringBuilder keys = new StringBuilder(PostKey.WIDTH * size());
        StringBuilder verdicts = new StringBuilder(8 * size());
        for (int row = from; row < to; row++) {
            PostKey.append(
                    keys, ids.bytes(), ids.start(row), ids.end(row), texts.bytes(), texts.start(row), texts.end(row));
            Verdict.append(
                    verdicts,
                    scored.scores().sentiments()[row],
                    JsonBytes.tenThousandths(scored.scores().scores()[row]),
                    scored.chunk().timeOf(row) - earliest,
                    topics.length(row) == 0 ? "" : StringUtils.replaceChars(topics.get(row), ",[]\"", " "),
                    ownModel(row));
        }
        ObjectNode notes = Dataverse.JSON
                .createObjectNode()
                .put("writer", stamp.run)
                .put("tagging", scored.chunk().origin().tagging())
                .put(
                        "span",
                        scored.chunk()
                                .origin()
                                .span()
                                .part(tweets.positions(), from, to)
                                .text())
                .put("keys", keys.toString())
                .put("verdicts", verdicts.toString());
        return isMixed() ? notes.put("mixed", true) : notes;
    }
}
