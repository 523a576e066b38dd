package dev.tweetstorm.store.write;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.PostKey;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.RecordSummary;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.Reach;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Towards;
import dev.tweetstorm.tweets.TweetJson;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Digest;
import dev.tweetstorm.tweets.text.JsonBytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** One TweetBatch record on its way in: some rows of one window's chunks. A write that is tried again has the same id, and so overwrites itself. */
final class BatchRecord {
    /** What all of a sink's records share. */
    record Writer(String corpus, String run, LongSupplier stamps) {}

    /** Some rows of one chunk. */
    record Part(ScoredChunk scored, int from, int to) {
        int size() {
            return to - from;
        }

        Tweets tweets() {
            return scored.chunk().tweets();
        }

        /** Returns about the bytes of its JSON, before any escaping. */
        int bytes() {
            return 150 * size()
                    + tweets().columns().stream()
                            .mapToInt(column -> column.start(to) - column.start(from))
                            .sum();
        }
    }

    final String id;
    final Writer writer;
    final List<Part> parts;
    final String window;
    final String model;
    final long arrivedAt;
    final long earliest;
    final long latest;

    /** This has the hash of each post. */
    final long[] hashes;

    /** These are the fields that the record's type does not declare. */
    final ObjectNode notes;

    BatchRecord(Writer writer, List<Part> parts) {
        this.writer = writer;
        this.parts = parts;
        ScoredChunk first = parts.get(0).scored;
        window = first.window();
        model = first.model();
        arrivedAt = parts.stream()
                .mapToLong(part -> part.scored.chunk().arrivedAt())
                .min()
                .orElseThrow();
        hashes = new long[parts.stream().mapToInt(Part::size).sum()];
        RecordId ids = new RecordId(writer.corpus);
        RecordSummary summary = new RecordSummary(ids);
        Digest content = new Digest();
        int place = 0;
        for (Part part : parts) {
            addContent(part, content);
            boolean hasCounts = Field.COUNTS.stream()
                    .anyMatch(field -> !part.tweets().column(field).isBlank());
            for (int row = part.from; row < part.to; row++) {
                hashes[place++] = summarize(part, row, hasCounts, summary);
            }
        }
        id = ids.of(writer.stamps.getAsLong(), summary.hashOfPosts());
        earliest = summary.earliest();
        latest = summary.latest();
        notes = summary.fields(id, model)
                .put("writer", writer.run)
                .put("tagging", first.chunk().origin().tagging())
                .put(
                        "digest",
                        content.add(first.chunk().origin().isArchive() ? 1 : 0).finish());
        if (first.chunk().origin().isArchive()) {
            notes.put(StoredPost.ARCHIVED, true);
        }
    }

    /** Cuts chunks into records of this many posts. What is left of the chunks of one window shares records. */
    static List<BatchRecord> of(Writer writer, List<ScoredChunk> chunks, int full) {
        List<BatchRecord> records = new ArrayList<>();
        Map<List<Object>, List<Part>> unfilled = new LinkedHashMap<>();
        for (ScoredChunk scored : chunks) {
            int size = scored.chunk().size();
            int from = 0;
            for (; from + full <= size; from += full) {
                records.add(new BatchRecord(writer, List.of(new Part(scored, from, from + full))));
            }
            List<Part> shared = unfilled.computeIfAbsent(
                    List.of(
                            scored.window(),
                            scored.chunk().origin().tagging(),
                            scored.chunk().origin().isArchive()),
                    key -> new ArrayList<>());
            while (from < size) {
                int room = full - shared.stream().mapToInt(Part::size).sum();
                Part part = new Part(scored, from, Math.min(size, from + room));
                shared.add(part);
                from = part.to;
                if (part.size() == room || shared.stream().mapToInt(Part::bytes).sum() >= StoredBatch.MOST_BYTES) {
                    records.add(new BatchRecord(writer, List.copyOf(shared)));
                    shared.clear();
                }
            }
        }
        unfilled.values().stream()
                .filter(parts -> !parts.isEmpty())
                .forEach(parts -> records.add(new BatchRecord(writer, parts)));
        return records;
    }

    private static void addContent(Part part, Digest content) {
        content.add(part.scored.model());
        part.tweets()
                .columns()
                .forEach(
                        column -> (column.isBlank() ? content.add(0) : content.add(column, part.from, part.to)).add(1));
        String[] models = part.scored.scores().models();
        IntStream.range(part.from, Math.min(part.to, models.length)).forEach(row -> content.add(models[row]));
        ByteBuffer times = ByteBuffer.allocate(Long.BYTES * part.size());
        times.asLongBuffer().put(part.tweets().createdAt(), part.from, part.size());
        content.add(times.array(), 0, times.capacity());
    }

    private static long summarize(Part part, int row, boolean hasCounts, RecordSummary summary) {
        Tweets tweets = part.tweets();
        Scores scores = part.scored.scores();
        if (tweets.column(Field.CHECKED).length(row) > 0) {
            summary.noteCheck();
        }
        return summary.add(
                PostKey.Bytes.of(tweets.column(Field.ID), row),
                PostKey.Bytes.of(tweets.column(Field.TEXT), row),
                tweets.get(Field.AUTHOR, row),
                new PostScore(
                        part.scored.chunk().timeOf(row),
                        part.scored.chunk().origin().isArchive() && tweets.createdAt()[row] == Tweets.NO_TIME,
                        scores.verdict(row),
                        tweets.topics(row),
                        tweets.column(Field.TOWARDS).length(row) == 0
                                ? Map.of()
                                : Towards.parse(tweets.get(Field.TOWARDS, row)),
                        tweets.column(Field.EXCLUDED).length(row) > 0,
                        hasCounts ? Reach.of(field -> tweets.get(field, row)) : Reach.NONE,
                        scores.model(row, part.scored.model()),
                        ""));
    }

    String id() {
        return id;
    }

    int size() {
        return hashes.length;
    }

    /** Returns two records that have its posts between them. It must have more than one. */
    List<BatchRecord> halves() {
        Part first = parts.get(0);
        int middle = first.from + first.size() / 2;
        List<Part> all = parts.size() > 1
                ? parts
                : List.of(new Part(first.scored, first.from, middle), new Part(first.scored, middle, first.to));
        return List.of(
                new BatchRecord(writer, all.subList(0, all.size() / 2)),
                new BatchRecord(writer, all.subList(all.size() / 2, all.size())));
    }

    boolean hasTimes() {
        return parts.stream().anyMatch(part -> Arrays.stream(part.tweets().createdAt(), part.from, part.to)
                .anyMatch(time -> time != Tweets.NO_TIME));
    }

    int bytes() {
        return 600 + parts.stream().mapToInt(Part::bytes).sum();
    }

    /** Returns a post's model, or nothing if it is the record's. */
    String ownModel(Part part, int row) {
        String own = part.scored.scores().model(row, part.scored.model());
        return own.equals(model) ? "" : own;
    }

    /** Returns when a post arrived, or nothing if that is the record's time or the post has a time of its own. */
    String ownArrival(Part part, int row) {
        long own = part.scored.chunk().arrivedAt();
        return own == arrivedAt || part.tweets().createdAt()[row] != Tweets.NO_TIME ? "" : StoredPost.print(own);
    }

    /** Returns the records as a JSON array, in ASCII. */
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
        json.raw("{\"id\":").string(id).raw(",\"window\":").string(window);
        json.raw(",\"corpus\":").string(writer.corpus).raw(",\"model\":").string(model);
        json.raw(",\"storedAt\":").time(storedAt).raw(",\"arrivedAt\":").time(arrivedAt);
        json.raw(",\"earliest\":").time(earliest).raw(",\"latest\":").time(latest);
        notes.forEachEntry((name, value) -> json.raw(',').string(name).raw(':').raw(Dataverse.json(value)));
        json.raw(",\"tweets\":[");
        int place = 0;
        for (Part part : parts) {
            TweetJson tweets = new TweetJson(part.tweets(), json);
            for (int row = part.from; row < part.to; row++) {
                if (place > 0) {
                    json.raw(',');
                }
                tweets.open(part.scored.scores(), row);
                if (!ownModel(part, row).isEmpty()) {
                    json.raw(",\"model\":").string(ownModel(part, row));
                }
                if (!ownArrival(part, row).isEmpty()) {
                    json.raw(",\"arrivedAt\":").string(ownArrival(part, row));
                }
                json.raw(",\"" + RecordSummary.HASH + "\":")
                        .raw(Long.toString(hashes[place++]))
                        .raw('}');
            }
        }
        json.raw("]}");
    }
}
