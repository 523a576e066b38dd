package dev.tweetstorm.asterixdb.client;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.TweetJson;
import dev.tweetstorm.tweets.Tweets;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;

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

    /** Writes the records, one after the other. */
    static AsterixClient.Members elements(List<BatchRecord> records, long storedAt) {
        String time = TweetJson.time(storedAt);
        return json -> {
            for (BatchRecord record : records) {
                record.write(json, time);
            }
        };
    }

    private void write(JsonGenerator json, String storedAt) throws IOException {
        Chunk chunk = scored.chunk();
        LongSummaryStatistics times = Arrays.stream(chunk.tweets().createdAt(), from, to)
                .map(time -> time == Tweets.NO_TIME ? chunk.arrivedAt() : time)
                .summaryStatistics();
        json.writeStartObject();
        json.writeStringField("id", id);
        json.writeStringField("window", scored.window());
        json.writeStringField("corpus", corpus);
        json.writeStringField("model", scored.model());
        json.writeStringField("storedAt", storedAt);
        json.writeStringField("arrivedAt", TweetJson.time(chunk.arrivedAt()));
        json.writeStringField("earliest", TweetJson.time(times.getMin()));
        json.writeStringField("latest", TweetJson.time(times.getMax()));
        json.writeArrayFieldStart("tweets");
        TweetJson tweets = new TweetJson(json);
        for (int row = from; row < to; row++) {
            json.writeStartObject();
            tweets.writeFields(chunk.tweets(), scored.scores(), row);
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeEndObject();
    }
}
