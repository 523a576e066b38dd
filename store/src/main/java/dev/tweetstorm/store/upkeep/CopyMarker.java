package dev.tweetstorm.store.upkeep;

import static java.util.stream.Collectors.toSet;

import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.KeyIndex;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.layout.Tagging;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.BinaryOperator;

/**
 * Marks each post as a copy or as none, for a corpus whose topics or exclusion ask. Only the earliest post with a text is in the index, so a flood
 * of copies costs one look-up. A copy stays one when that post is deleted.
 */
record CopyMarker(CorpusEditor editor, Tagging tagging) {
    private static final Comparator<StoredPost> EARLIEST =
            Comparator.comparingLong(StoredPost::time).thenComparingLong(StoredPost::rank);

    /** Marks the posts of some records, which the caller saves. It saves any other record whose post turns out to be the later one. */
    void mark(List<StoredBatch> batches) throws IOException {
        if (batches.stream().flatMap(batch -> batch.posts.stream()).allMatch(post -> post.isCopy() != null)) {
            return;
        }
        editor.state.hasCopyMarks = true;
        Tokens text = new Tokens();
        IdentityHashMap<StoredPost, Long> keys = new IdentityHashMap<>();
        Map<Long, StoredPost> firsts = new HashMap<>();
        for (StoredBatch batch : batches) {
            for (StoredPost post : batch.posts) {
                if (!Boolean.TRUE.equals(post.isCopy())) {
                    long key = text.read(post.get(Field.TEXT)).fingerprint();
                    keys.put(post, key);
                    firsts.merge(key, post, BinaryOperator.minBy(EARLIEST));
                }
            }
        }
        firsts.remove(0L);
        Set<String> own = batches.stream().map(batch -> batch.id).collect(toSet());
        SortedSet<String> holders = new TreeSet<>();
        editor.keys.find(
                KeyIndex.Kind.ORIGINALS,
                firsts.keySet().stream().mapToLong(Long::longValue).toArray(),
                false,
                RecordId.END,
                (key, record) -> holders.add(record.substring(0, RecordId.PREFIX + RecordId.STAMP)));
        for (List<String> some : Dataverse.inGroups(List.copyOf(holders), CorpusEditor.AT_ONCE)) {
            List<StoredBatch> changed = editor.records.load(some).stream()
                    .filter(holder -> !own.contains(holder.id) && compare(holder, firsts, text))
                    .toList();
            changed.forEach(tagging::applyTo);
            editor.save(changed);
        }
        keys.forEach((post, key) -> post.fields.put(
                StoredPost.COPY, !firsts.getOrDefault(key, post).key().equals(post.key())));
    }

    /** Lets a record's posts take the place of later firsts, and returns whether any of its own has become a copy. */
    private static boolean compare(StoredBatch holder, Map<Long, StoredPost> firsts, Tokens text) {
        boolean isChanged = false;
        for (StoredPost post : holder.posts) {
            long key = Boolean.FALSE.equals(post.isCopy())
                    ? text.read(post.get(Field.TEXT)).fingerprint()
                    : 0;
            StoredPost rival = firsts.get(key);
            if (rival != null && EARLIEST.compare(post, rival) <= 0) {
                firsts.put(key, post);
            } else if (rival != null && !rival.key().equals(post.key())) {
                post.fields.put(StoredPost.COPY, true);
                isChanged = true;
            }
        }
        return isChanged;
    }
}
