package dev.tweetstorm.store.layout;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** The earliest post with each text, by which a query tells copies. It takes about 50 bytes for each text. Only one thread may use it. */
final class FirstPosts {
    /** These corpora keep a mark on each post, so they are not read. */
    private final Set<String> marked = new HashSet<>();

    private final Tokens text = new Tokens();
    private KeyTable places = new KeyTable(0);
    private long[] keys = {};
    private long[] times = {};
    private long[] ranks = {};
    private int count;

    FirstPosts(Dataverse dataverse, Filter filter) throws IOException {
        for (CorpusState state : CorpusState.all(dataverse, filter.corpus)) {
            Corpus corpus =
                    dataverse.find("CorpusSettings", state.id, Corpus.class).orElse(Corpus.named(state.id));
            if (new Tagging(corpus, ModelSource.NONE).needsCopies() && state.tagging.equals(corpus.tagging())) {
                marked.add(state.id);
                continue;
            }

            Selection.Rows posts = new Selection(dataverse, Filter.of(state.id), List.of(state))
                    .posts(List.of(Field.ID.key, Field.TEXT.key, StoredPost.TIME));
            dataverse.forEach(
                    "SELECT p.id, p.text, p.time FROM " + posts.sql() + " p;",
                    posts.parameters(),
                    Duration.ZERO,
                    ObjectNode.class,
                    row -> add(state.id, new StoredPost(row)));
        }
    }

    private long keyOf(String corpus, StoredPost post) {
        long fingerprint = text.read(post.get(Field.TEXT)).fingerprint();
        return fingerprint == 0 ? 0 : fingerprint + corpus.hashCode();
    }

    private void add(String corpus, StoredPost post) {
        long key = keyOf(corpus, post);
        int place = places.get(key);
        if (place == KeyTable.ABSENT) {
            makeRoom();
            place = count++;
            places.put(key, place);
            keys[place] = key;
        } else if (isLater(post, place)) {
            return;
        }
        times[place] = post.time();
        ranks[place] = post.rank();
    }

    private void makeRoom() {
        if (count == keys.length) {
            keys = Arrays.copyOf(keys, count + count / 2 + 1_024);
            times = Arrays.copyOf(times, keys.length);
            ranks = Arrays.copyOf(ranks, keys.length);
            places = new KeyTable(keys.length);
            IntStream.range(0, count).forEach(place -> places.put(keys[place], place));
        }
    }

    private boolean isLater(StoredPost post, int place) {
        return post.time() == times[place] ? post.rank() > ranks[place] : post.time() > times[place];
    }

    boolean isCopy(String corpus, StoredPost post) {
        if (marked.contains(corpus)) {
            return Boolean.TRUE.equals(post.isCopy());
        }
        long key = keyOf(corpus, post);
        return key != 0 && places.get(key) != KeyTable.ABSENT && isLater(post, places.get(key));
    }
}
