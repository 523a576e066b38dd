package dev.tweetstorm.store.schema;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.db.Leases;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.Deletions;
import dev.tweetstorm.store.layout.Packing;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.layout.Tagging;
import dev.tweetstorm.store.layout.WriterLease;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.write.Feeds;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.KeptCells;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Upgrades a dataverse whose records have hashes for ids, as in both of the first two releases. It packs their posts into new records, and then drops
 * the old ones. The new ones count as unmerged, so upkeep indexes them, counts their trends, and merges any that were converted twice after a crash.
 */
final class FromVersion2 {
    private static final String OLD = " FROM TweetBatches b WHERE b.id < '" + RecordId.MARK + "' AND b.corpus != ''";
    private static final String PLACE =
            "b.corpus || ' ' || to_string(b.storedAt) || to_string(b.earliest) || ' ' || b.id";

    /** This row of FormatVersion has the place of the last old record whose posts are all in new records. */
    private record Progress(String id, int version, String place) {}

    private static final String PROGRESS = "converted";

    /** This many records are listed at a time. A write must not wait for a listing that is still being read. */
    private static final int LISTED = 400_000;

    @JsonFormat(shape = JsonFormat.Shape.ARRAY)
    private record Listed(String place, int posts) {
        String id() {
            return StringUtils.substringAfterLast(place, " ");
        }
    }

    private final Dataverse dataverse;
    private final KeptCells cells = new KeptCells(false);
    private final List<StoredBatch> full = new ArrayList<>();
    private final Packing packing = new Packing(full::add);
    private List<Deletions.Deletion> deletions = List.of();
    private Corpus corpus = Corpus.named("");
    private Tagging tagging = new Tagging(corpus, ModelSource.NONE);
    private long stamp;
    private long posts;

    FromVersion2(Dataverse dataverse) {
        this.dataverse = dataverse;
    }

    void requireNoWriter() throws IOException {
        requireNoWriter(
                new Leases(dataverse).all(WriterLease.PREFIX).rows().stream().anyMatch(Leases.Row::isLive));
    }

    private boolean hasOldRecords() throws IOException {
        return !dataverse
                .list("SELECT VALUE 1" + OLD + " LIMIT 1;", Map.of(), Duration.ZERO, Integer.class)
                .isEmpty();
    }

    private void requireNoWriter(boolean isSeen) {
        if (isSeen) {
            throw new UserException("an earlier release is writing to dataverse " + dataverse.name()
                    + ", which must be upgraded; stop its runs, and run this again");
        }
    }

    void run() throws IOException {
        Feeds.stopAll(dataverse);
        dataverse.run(
                "DROP INDEX TweetBatches.ByEarliest IF EXISTS; DROP INDEX TweetBatches.ByLatest IF EXISTS; DROP INDEX TweetBatches.ByStoredAt IF EXISTS;"
                        + " DROP DATASET MergedBatches IF EXISTS; DELETE FROM CorpusStates c WHERE c.prefix IS MISSING;"
                        + " DELETE FROM TweetstormLeases x WHERE x.note IS MISSING;",
                Map.of(),
                Duration.ZERO);
        rekeyDeletions();
        if (hasOldRecords()) {
            dataverse.notices().accept("Upgrading the stored posts. This is done once, and can be interrupted");
            noteModels();
            dataverse.run(
                    "DELETE" + OLD + " AND " + PLACE + " <= $place; COMPACT DATASET TweetBatches;",
                    Map.of("place", convert()),
                    Duration.ZERO);
            // The first release's writers hold no lease, so only their records show them.
            requireNoWriter(hasOldRecords());
        }
        dataverse.remove("FormatVersion", List.of(PROGRESS));
    }

    private void rekeyDeletions() throws IOException {
        List<Deletions.Deletion> old = dataverse.all("TweetDeletions", Deletions.Deletion.class).stream()
                .filter(each -> !each.id().contains(" "))
                .toList();
        new Deletions(dataverse)
                .save(old.stream()
                        .map(each -> Deletions.Deletion.of(
                                each.at(), each.filter(), each.done(), each.bySource(), each.id()))
                        .toList());
        dataverse.remove(
                "TweetDeletions", old.stream().map(Deletions.Deletion::id).toList());
        deletions = new Deletions(dataverse).after(0);
    }

    /** A corpus goes on with the model that scored its latest posts. */
    private void noteModels() throws IOException {
        for (String[] latest : dataverse.list(
                "SELECT VALUE [corpus, max([b.storedAt, b.model])[1]]" + OLD + " GROUP BY b.corpus AS corpus;",
                Map.of(),
                Duration.ZERO,
                String[].class)) {
            Corpus found = settingsOf(latest[0]);
            if (found.model() == null) {
                dataverse.upsert(
                        "CorpusSettings",
                        null,
                        List.of(found.scoredBy(new Corpus.ModelChoice(
                                latest[1].replaceFirst("^(default|thesis)@\\w+$", "$1"), "", 0))),
                        1);
            }
            CorpusState.createIfMissing(dataverse, found.id());
        }
    }

    private Corpus settingsOf(String name) throws IOException {
        return dataverse.find("CorpusSettings", name, Corpus.class).orElse(Corpus.named(name));
    }

    /** Returns the place of the last record that is converted. */
    private String convert() throws IOException {
        stamp = 1_000 * new Leases(dataverse).all(WriterLease.PREFIX).now();
        String place = dataverse
                .find("FormatVersion", PROGRESS, Progress.class)
                .map(Progress::place)
                .orElse("");
        List<Listed> listed;
        do {
            listed = dataverse.list(
                    "SELECT VALUE [x.place, x.posts] FROM (SELECT " + PLACE + " AS place, len(b.tweets) AS posts" + OLD
                            + ") x WHERE x.place > $place ORDER BY x.place LIMIT " + LISTED + ";",
                    Map.of("place", place),
                    Duration.ZERO,
                    Listed.class);
            for (List<Listed> group :
                    Dataverse.inGroups(listed, Listed::posts, CorpusEditor.AT_ONCE * StoredBatch.FULL)) {
                Map<String, StoredBatch> batches = new Batches(dataverse)
                        .load(group.stream().map(Listed::id).toList()).stream()
                                .collect(toMap(batch -> batch.id, batch -> batch));
                for (Listed each : group) {
                    add(requireNonNull(batches.get(each.id())));
                }
                place = group.get(group.size() - 1).place;
                write(place);
            }
        } while (listed.size() == LISTED);
        return place;
    }

    private void add(StoredBatch batch) throws IOException {
        ObjectNode record = batch.head;
        if (!corpus.id().equals(record.path("corpus").asText())) {
            packing.flush();
            corpus = settingsOf(record.path("corpus").asText());
            tagging = new Tagging(corpus, ModelSource.NONE);
        }

        if (!record.has("keys")) {
            typeKeptFields(batch);
        }
        long arrivedAt = StoredPost.millis(record.path("arrivedAt").asText());
        deletions.stream()
                .filter(each -> each.at() > arrivedAt)
                .forEach(each -> batch.posts.removeIf(post -> each.covers(corpus.id(), post)));
        tagging.applyTo(batch);
        posts += batch.posts.size();
        packing.add(batch, stamp + full.size());
    }

    private void write(String place) throws IOException {
        packing.flush();
        new Batches(dataverse).write(full);
        dataverse.upsert("FormatVersion", null, List.of(new Progress(PROGRESS, 0, place)), 1);
        stamp += full.size();
        full.clear();
        if (posts >= 1_000_000) {
            dataverse.notices().accept("Upgraded another million posts");
            posts -= 1_000_000;
        }
    }

    /** The first release kept every cell of a table as text. */
    private void typeKeptFields(StoredBatch batch) {
        List<ObjectNode> extras = batch.posts.stream()
                .flatMap(post -> post.fields.path(Field.EXTRA.key) instanceof ObjectNode extra
                        ? Stream.of(extra)
                        : Stream.empty())
                .filter(extra -> extra.valueStream().allMatch(JsonNode::isTextual))
                .toList();
        extras.forEach(extra -> extra.forEachEntry((name, cell) -> cells.look(name, cell.asText())));
        extras.forEach(extra -> extra.deepCopy().forEachEntry((name, cell) -> cells.put(extra, name, cell.asText())));
    }
}
