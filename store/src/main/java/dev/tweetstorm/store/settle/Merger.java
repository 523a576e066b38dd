package dev.tweetstorm.store.settle;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.tweetstorm.store.Batches;
import dev.tweetstorm.store.Batches.Head;
import dev.tweetstorm.store.KeyTable;
import dev.tweetstorm.store.PostKey;
import dev.tweetstorm.store.StoredBatch;
import dev.tweetstorm.store.StoredPost;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Merges some unmerged records into their corpus. A post's home is the record that had it first. Each later copy is absorbed there before
 * it is removed, so a query that runs meanwhile, or after a crash, still finds all of the post. Only records that have a repeat are read.
 */
final class Merger {
    private final Batches batches;
    private final Consumer<StoredBatch> tagger;

    /** The unmerged in the order of their arrival, and then the merged that share a key with one of them. */
    private final List<Head> records;

    private final int unmerged;

    /** The place in {@code records} of each key's home. */
    private final KeyTable homes;

    private final BitSet haveRepeats = new BitSet();

    Merger(Batches batches, List<Head> heads, Consumer<StoredBatch> tagger) {
        this.batches = batches;
        this.tagger = tagger;
        records = new ArrayList<>(heads);
        records.sort(Comparator.comparingLong(Head::arrivedAt).thenComparing(Head::id));
        unmerged = records.size();
        homes = new KeyTable(heads.stream()
                .mapToInt(head -> head.keys().length() / PostKey.WIDTH)
                .sum());
    }

    private static long[] keysOf(String keys) {
        long[] all = new long[keys.length() / PostKey.WIDTH];
        Arrays.setAll(all, post -> PostKey.at(keys, post));
        return all;
    }

    /** @param atOnce how many records with repeats to hold. Their homes are rewritten once for each such group */
    void run(int atOnce) throws IOException {
        findHomes();
        Set<String> unmarked =
                records.subList(0, unmerged).stream().map(Head::id).collect(toCollection(LinkedHashSet::new));
        List<String> twins = new ArrayList<>();
        Map<String, Long> storedAgain = new HashMap<>();
        List<Integer> donors = new ArrayList<>();
        haveRepeats.stream().forEach(place -> {
            Head own = records.get(place);
            int[] places = Arrays.stream(keysOf(own.keys()))
                    .mapToInt(homes::get)
                    .distinct()
                    .toArray();
            Head home = records.get(places[0]);
            if (places.length == 1 && places[0] != place && own.isTwinOf(home)) {
                twins.add(own.id());
                storedAgain.merge(home.id(), Math.max(own.storedAt(), home.storedAt()), Math::max);
            } else {
                donors.add(place);
            }
        });
        if (!twins.isEmpty()) {
            batches.dropTwins(twins, storedAgain);
            twins.forEach(unmarked::remove);
        }
        for (List<Integer> some : Batches.inGroups(donors, atOnce)) {
            merge(some, unmarked);
        }
        if (!unmarked.isEmpty()) {
            batches.touch(records.subList(0, unmerged).stream()
                    .filter(head -> unmarked.contains(head.id()))
                    .toList());
            batches.markMerged(List.copyOf(unmarked));
        }
    }

    private void findHomes() throws IOException {
        for (int place = 0; place < unmerged; place++) {
            for (long key : keysOf(records.get(place).keys())) {
                if (homes.get(key) == KeyTable.ABSENT) {
                    homes.put(key, place);
                } else {
                    haveRepeats.set(place);
                }
            }
        }
        batches.forEachMerged(head -> {
            boolean isHome = false;
            for (long key : keysOf(head.keys())) {
                int first = homes.get(key);
                if (first != KeyTable.ABSENT && first < unmerged) {
                    haveRepeats.set(first);
                    homes.put(key, records.size());
                    isHome = true;
                }
            }
            if (isHome) {
                records.add(head.withoutKeys());
            }
        });
    }

    private void merge(List<Integer> places, Set<String> unmarked) throws IOException {
        Map<String, StoredBatch> donors = new HashMap<>();
        batches.load(places.stream().map(place -> records.get(place).id()).toList())
                .forEach(batch -> donors.put(batch.id, batch));
        Set<StoredPost> copies = Collections.newSetFromMap(new IdentityHashMap<>());
        Map<List<String>, List<StoredPost>> byKey = new HashMap<>();
        Set<String> homeIds = new TreeSet<>();
        for (StoredBatch donor : donors.values()) {
            Set<Long> seen = new HashSet<>();
            long[] keys = keysOf(requireNonNull(donor.keys));
            for (int row = 0; row < keys.length; row++) {
                String home = records.get(homes.get(keys[row])).id();
                if (!seen.add(keys[row]) || !home.equals(donor.id)) {
                    StoredPost copy = donor.tweets.get(row);
                    copies.add(copy);
                    byKey.computeIfAbsent(copy.key(), key -> new ArrayList<>()).add(copy);
                    homeIds.add(home);
                }
            }
        }
        Set<StoredPost> absorbed = Collections.newSetFromMap(new IdentityHashMap<>());
        for (List<String> ids : Batches.inGroups(List.copyOf(homeIds), Batches.AT_ONCE)) {
            List<StoredBatch> some = new ArrayList<>(batches.load(
                    ids.stream().filter(id -> !donors.containsKey(id)).toList()));
            ids.stream().filter(donors::containsKey).forEach(id -> some.add(requireNonNull(donors.get(id))));
            for (StoredBatch home : some) {
                for (StoredPost post : home.tweets) {
                    List<StoredPost> later = copies.contains(post) ? null : byKey.remove(post.key());
                    if (later != null) {
                        later.stream()
                                .sorted(Comparator.comparing(copy -> copy.storedAt))
                                .forEach(post::absorb);
                        absorbed.addAll(later);
                    }
                }
                tagger.accept(home);
            }
            batches.save(some, home -> !unmarked.contains(home.id));
        }
        donors.values().forEach(donor -> donor.tweets.removeIf(absorbed::contains));
        for (List<StoredBatch> some : Batches.inGroups(List.copyOf(donors.values()), Batches.AT_ONCE)) {
            batches.save(some, donor -> true);
        }
        donors.keySet().forEach(unmarked::remove);
    }
}
