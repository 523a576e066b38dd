package dev.tweetstorm.store;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.JsonBytes;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.TweetJson;
import dev.tweetstorm.tweets.Tweets;
import java.util.Arrays;
import java.util.List;

/**
 * One TweetBatch record: some rows of one chunk. Its id is a hash of the corpus, ids and texts, so a replay overwrites
 * its first write and nothing else.
 */
record BatchRecord(String id, String corpus, ScoredChunk scored, int from, int to) {
    static BatchRecord of(String corpus, ScoredChunk scored, int from, int to) {
        Tweets tweets = scored.chunk().tweets();
        String id = new Digest()
                .add(corpus)
                .add(tweets.column(Field.ID), from, to)
                .add(tweets.column(Field.TEXT), from, to)
                .finish();
        return new BatchRecord(id, corpus, scored, from, to);
    }

    int size() {
        return to - from;
    }

    BatchRecord part(int start, int end) {
        return of(corpus, scored, start, end);
    }

    boolean hasTimes() {
        return Arrays.stream(scored.chunk().tweets().createdAt(), from, to).anyMatch(time -> time != Tweets.NO_TIME);
    }

    /** About the bytes of its JSON, before any escaping. */
    int bytes() {
        return 300
                + 70 * size()
                + scored.chunk().tweets().columns().stream()
                        .mapToInt(column -> column.start(to) - column.start(from))
                        .sum();
    }

    /** The records as a JSON array, in ASCII. */
    static byte[] array(List<BatchRecord> records, String writer) {
        long storedAt = System.currentTimeMillis();
        JsonBytes json =
                new JsonBytes(records.stream().mapToInt(BatchRecord::bytes).sum(), true).raw('[');
        for (int i = 0; i < records.size(); i++) {
            records.get(i).write(i == 0 ? json : json.raw(','), writer, storedAt);
        }
        return json.raw(']').toByteArray();
    }

    private void write(JsonBytes json, String writer, long storedAt) {
        Chunk chunk = scored.chunk();
        long earliest = Long.MAX_VALUE;
        long latest = Long.MIN_VALUE;
        for (int row = from; row < to; row++) {
            long time = chunk.timeOf(row);
            earliest = Math.min(earliest, time);
            latest = Math.max(latest, time);
        }
        json.raw("{\"id\":").string(id).raw(",\"window\":").string(scored.window());
        json.raw(",\"corpus\":").string(corpus).raw(",\"model\":").string(scored.model());
        json.raw(",\"storedAt\":").time(storedAt).raw(",\"arrivedAt\":").time(chunk.arrivedAt());
        json.raw(",\"earliest\":").time(earliest).raw(",\"latest\":").time(latest);
        json.raw(",\"writer\":")
                .string(writer)
                .raw(",\"span\":")
                .string(chunk.origin()
                        .span()
                        .part(chunk.tweets().positions(), from, to)
                        .text());
        json.raw(",\"tweets\":[");
        TweetJson tweets = new TweetJson(scored.chunk().tweets(), json);
        for (int row = from; row < to; row++) {
            if (row > from) {
                json.raw(',');
            }
            tweets.open(scored.scores(), row);
            json.raw('}');
        }
        json.raw("]}");
    }
}
