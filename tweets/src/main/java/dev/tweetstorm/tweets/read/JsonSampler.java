package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.read.networks.Post;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;

/** Takes a sample of the JSON records that are read by their names, from the bytes that have been read in. */
final class JsonSampler {
    /** A document is known to be too large to hold, and its first posts have been seen, within this many bytes. */
    static final int BYTES = ChunkBuilder.MAX_RECORD_BYTES + (128 << 10);

    private static final int MOST_NAMES = 1_000;

    private JsonSampler() {}

    static Sample take(ByteWindow in, ReadOptions options) throws IOException {
        List<JsonNode> records = new ArrayList<>();
        ChunkBuilder discarded = new ChunkBuilder("", InstantSource.system(), chunk -> {});
        Records out = new Records(discarded, options, notice -> {}, new DetectedFormat(), Account.NONE);
        JsonPosts posts = new JsonPosts(out, record -> {
            if (record != null) {
                records.add(record);
            }
            if (discarded.recordsSeen() >= Sample.MOST_ROWS) {
                throw new CancellationException();
            }
        });
        try {
            new JsonReader(new ByteWindow(in.copy(Math.min(BYTES, in.end() - in.start()))), out, posts, true).read();
        } catch (CancellationException enough) {
            // The sample is full.
        }
        List<String> names = records.stream()
                .flatMap(JsonNode::propertyStream)
                .map(Map.Entry::getKey)
                .distinct()
                .limit(MOST_NAMES)
                .toList();
        return new Sample(
                names,
                records.stream()
                        .map(record -> names.stream()
                                .map(name -> cell(record.path(name)))
                                .toList())
                        .toList());
    }

    private static String cell(JsonNode value) {
        return value.isArray() ? NestedPosts.text(value).strip() : Post.handle(value);
    }
}
