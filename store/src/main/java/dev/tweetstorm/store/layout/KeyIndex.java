package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Filter;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IORunnable;

/**
 * The dataset TweetKeys, which finds the records that hold a post, an id or an author. A row for each post would cost several times as much as
 * storing the post. So the keys of many records make a run, which is cut by their hashes into rows of some hundreds at most. Small runs are replaced by larger
 * ones, on three tiers. An entry is a key and a record's stamp, and may outlast its post.
 */
public record KeyIndex(Dataverse dataverse, CorpusState corpus) {
    private static final int TIERS = 3;
    private static final int ENTRY = PostKey.WIDTH + RecordId.STAMP;
    private static final int MOST_IN_A_ROW = 4_096;

    /** With more keys than this, their rows are read whole, and the server does not look for each key. */
    private static final int MOST_SOUGHT = 2_000;

    /** A record can gain keys of these kinds after it is indexed. */
    static final List<Kind> GAINED = List.of(Kind.AUTHORS, Kind.ORIGINALS);

    public enum Kind {
        POSTS("keys"),
        AUTHORS("authors"),
        /** These are the fingerprints of the texts of the posts that are marked as no copies. */
        ORIGINALS("originals");

        /** A record has its keys of this kind in this field. */
        final String field;

        Kind(String field) {
            this.field = field;
        }
    }

    /** A run covers the records from its stamp up to the next run's. */
    public record Run(int tier, long from, long posts) {}

    public interface Found {
        /** @param record an id, or the start of one, by which {@link Batches} loads it */
        void in(long key, String record);
    }

    private record Row(String id, long run, String entries) {}

    /** Returns the fewest posts in a run of this tier. */
    private static long sizeOf(int tier) {
        return 1L << (14 + 4 * tier);
    }

    /** A look-up reads one row of every run. Only the last tier has many runs, so its rows are a quarter of the size. */
    private static int bitsOf(int tier) {
        return 6 + 4 * tier + (tier == TIERS - 1 ? 2 : 0);
    }

    private String prefix(Kind kind, int tier) {
        return corpus.ids().prefix + kind.ordinal() + tier;
    }

    /**
     * Finds the records before a stamp that may have some keys.
     *
     * @param byName whether only the bits of the id or the author count
     */
    public void find(Kind kind, long[] keys, boolean byName, long before, Found out) throws IOException {
        KeyTable wanted = new KeyTable(keys.length);
        Arrays.stream(keys).forEach(key -> wanted.put(key, 0));
        long bits = byName ? PostKey.NAME_BITS : -1;
        new Batches(dataverse).forEachKeys(kind, corpus.range(corpus.indexed, before), (record, own) -> {
            for (long key : own) {
                if (wanted.get(key & bits) != KeyTable.ABSENT) {
                    out.in(key & bits, record);
                }
            }
        });
        if (corpus.runs.isEmpty() || keys.length == 0) {
            return;
        }
        String records = corpus.ids().prefix;
        dataverse.forEach(
                "SELECT VALUE k.entries FROM parse_json($p) w, TweetKeys k WHERE k.id /*+ indexnl */ >= to_string(w[0])"
                        + " AND k.id /*+ indexnl */ < to_string(w[0]) || '~' AND (w[1] = '' OR contains(k.entries, w[1]));",
                Map.of("p", Dataverse.json(probes(kind, keys, byName))),
                Duration.ZERO,
                String.class,
                entries -> {
                    for (int at = 0; at < entries.length(); at += ENTRY) {
                        long key = PostKey.at(entries, at) & bits;
                        if (wanted.get(key) != KeyTable.ABSENT
                                && RecordId.number(entries, at + PostKey.WIDTH, RecordId.STAMP) < corpus.indexed) {
                            out.in(key, records + entries.substring(at + PostKey.WIDTH, at + ENTRY));
                        }
                    }
                });
    }

    /** Returns the start of each row's id, with the text to look for in it. A reader's runs may have been replaced, so it asks every tier. */
    private List<List<String>> probes(Kind kind, long[] keys, boolean byName) {
        List<List<String>> probes = new ArrayList<>();
        for (int tier = 0; tier < TIERS; tier++) {
            String prefix = prefix(kind, tier);
            BitSet asked = new BitSet();
            for (long key : keys) {
                int bucket = (int) (key >>> (Long.SIZE - bitsOf(tier)));
                if (keys.length <= MOST_SOUGHT) {
                    probes.add(List.of(
                            prefix + RecordId.digits(bucket, 3),
                            PostKey.append(new StringBuilder(), key)
                                    .substring(0, byName ? PostKey.NAME_WIDTH : PostKey.WIDTH)));
                } else {
                    asked.set(bucket);
                }
            }
            asked.stream().forEach(bucket -> probes.add(List.of(prefix + RecordId.digits(bucket, 3), "")));
        }
        return probes;
    }

    /** Returns the records that may hold the posts that a filter names by their ids or authors. */
    public SortedSet<String> holders(Filter filter, long before) throws IOException {
        SortedSet<String> records = new TreeSet<>();
        boolean byId = !filter.ids.isEmpty();
        find(
                byId ? Kind.POSTS : Kind.AUTHORS,
                (byId ? filter.ids : filter.authors)
                        .stream().mapToLong(PostKey::ofName).toArray(),
                true,
                before,
                (key, record) -> records.add(record.substring(0, RecordId.PREFIX + RecordId.STAMP)));
        return records;
    }

    /** Makes a run of the sealed records that are in none, if they are enough. It takes in the runs of every tier that is then full. */
    public void extend(boolean isLoad, IORunnable saveState) throws IOException {
        // The merging of a large load reads all keys anyway, so runs are made for it only of the largest size.
        if (corpus.unindexedPosts < sizeOf(isLoad ? TIERS - 1 : 0)) {
            return;
        }
        List<Run> runs = new ArrayList<>(corpus.runs);
        Run next = new Run(0, corpus.indexed, corpus.unindexedPosts);
        while (next.tier < TIERS - 1) {
            int tier = next.tier;
            List<Run> peers = runs.stream().filter(run -> run.tier == tier).toList();
            long posts = next.posts + peers.stream().mapToLong(Run::posts).sum();
            if (posts < sizeOf(tier + 1)) {
                break;
            }
            runs.removeAll(peers);
            next = new Run(tier + 1, peers.isEmpty() ? next.from : peers.get(0).from, posts);
        }
        for (Kind kind : kinds()) {
            RunWriter writer = new RunWriter(kind, next, "");
            new Batches(dataverse).forEachKeys(kind, corpus.range(next.from, corpus.sealed), writer::add);
            writer.finish();
        }
        runs.add(next);
        List<Run> before = corpus.runs;
        corpus.runs = runs;
        corpus.indexed = corpus.sealed;
        corpus.unindexedPosts = 0;
        saveState.run();
        removeRows(before);
    }

    private List<Kind> kinds() {
        return corpus.hasCopyMarks ? List.of(Kind.values()) : List.of(Kind.POSTS, Kind.AUTHORS);
    }

    /** Adds the keys that indexed records have gained. */
    void addGained(Kind kind, List<StoredBatch> changed) throws IOException {
        Map<Run, RunWriter> writers = new HashMap<>();
        for (StoredBatch batch : changed) {
            long stamp = RecordId.stampOf(batch.id);
            long[] gained = stamp < corpus.indexed ? batch.gained(kind) : new long[0];
            corpus.runs.stream()
                    .filter(run -> gained.length > 0 && run.from <= stamp)
                    .reduce((earlier, later) -> later)
                    .ifPresent(run -> writers.computeIfAbsent(
                                    run,
                                    key -> new RunWriter(
                                            kind, run, UUID.randomUUID().toString()))
                            .add(batch.id, gained));
        }
        for (RunWriter writer : writers.values()) {
            writer.finish();
        }
    }

    /** Drops from the state the runs that have a record from this stamp on. */
    public void dropFrom(long stamp) {
        List<Run> runs = new ArrayList<>(corpus.runs);
        while (corpus.indexed > stamp && !runs.isEmpty()) {
            Run last = runs.remove(runs.size() - 1);
            corpus.indexed = last.from;
            corpus.unindexedPosts += last.posts;
        }
        corpus.indexed = Math.min(corpus.indexed, stamp);
        corpus.runs = runs;
    }

    /** Drops the runs whose records are all gone, as the first record that is left has this stamp. */
    public void dropBefore(long stamp, IORunnable saveState) throws IOException {
        List<Run> before = corpus.runs;
        corpus.runs = IntStream.range(0, before.size())
                .filter(i -> (i + 1 < before.size() ? before.get(i + 1).from : corpus.indexed) > stamp)
                .mapToObj(before::get)
                .toList();
        if (corpus.runs.size() < before.size()) {
            saveState.run();
            removeRows(before);
        }
    }

    /** Removes the rows that belong to no run, from each tier that has lost one of these. */
    private void removeRows(List<Run> before) throws IOException {
        for (int tier : before.stream()
                .filter(run -> !corpus.runs.contains(run))
                .map(Run::tier)
                .collect(toSet())) {
            for (Kind kind : kinds()) {
                dataverse.run(
                        "DELETE FROM TweetKeys k WHERE k.id >= $prefix AND k.id < $prefix || '~' AND NOT array_contains($kept, k.`run`);",
                        Map.of(
                                "prefix",
                                prefix(kind, tier),
                                "kept",
                                corpus.runs.stream()
                                        .filter(run -> run.tier == tier)
                                        .map(Run::from)
                                        .toList()),
                        Duration.ZERO);
            }
        }
    }

    private final class RunWriter {
        private final String prefix;
        private final Run run;
        private final String suffix;
        private final Map<Integer, StringBuilder> buckets = new HashMap<>();
        private final List<Row> full = new ArrayList<>();

        RunWriter(Kind kind, Run run, String suffix) {
            prefix = prefix(kind, run.tier);
            this.run = run;
            this.suffix = suffix;
        }

        void add(String record, long[] keys) {
            String stamp = record.substring(RecordId.PREFIX, RecordId.PREFIX + RecordId.STAMP);
            for (long key : keys) {
                int bucket = (int) (key >>> (Long.SIZE - bitsOf(run.tier)));
                StringBuilder entries = buckets.computeIfAbsent(bucket, any -> new StringBuilder());
                if (PostKey.append(entries, key).append(stamp).length() == ENTRY * MOST_IN_A_ROW) {
                    close(bucket);
                }
            }
        }

        private void close(int bucket) {
            full.add(new Row(
                    prefix
                            + RecordId.digits(bucket, 3)
                            + RecordId.digits(run.from, RecordId.STAMP)
                            + full.size()
                            + suffix,
                    run.from,
                    String.valueOf(buckets.remove(bucket))));
        }

        void finish() throws IOException {
            new TreeSet<>(buckets.keySet()).forEach(this::close);
            for (List<Row> rows : Dataverse.inGroups(full, row -> row.entries.length(), 4 << 20)) {
                dataverse.upsert("TweetKeys", null, rows, rows.size());
            }
        }
    }
}
