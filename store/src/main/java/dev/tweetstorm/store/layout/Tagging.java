package dev.tweetstorm.store.layout;

import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Origin;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;

/** Gives stored posts the topics and the standing exclusion of their corpus. Only one thread may use it. */
public final class Tagging {
    private static final String FIELD = "tagging";

    private final String name;
    private final Tagger tagger;
    private final Set<String> managed = new HashSet<>();

    public Tagging(Corpus corpus) {
        name = corpus.tagging();
        tagger = new Tagger(corpus.rules());
        managed.addAll(corpus.topicNames());
        managed.addAll(corpus.removed());
    }

    /** Returns whether posts must be marked as copies or as none before they are tagged. */
    public boolean needsCopies() {
        return tagger.needsCopies();
    }

    public boolean isAppliedTo(StoredBatch batch) {
        return name.equals(batch.head.path(FIELD).textValue());
    }

    /** Tags a record's posts afresh. A topic that the corpus does not know stays, as its query is lost. */
    public void applyTo(StoredBatch batch) {
        boolean isFinal = !needsCopies() || batch.posts.stream().allMatch(post -> post.isCopy() != null);
        batch.head.put(FIELD, isFinal ? name : Origin.UNTAGGED);
        for (StoredPost post : batch.posts) {
            Set<String> topics = new TreeSet<>(post.topics());
            topics.removeAll(managed);
            topics.addAll(tagger.topicsOf(post));
            post.fields.remove(Field.TOPICS.key);
            post.fields.remove(Field.EXCLUDED.key);
            if (topics.remove(Topic.EXCLUSION)) {
                post.fields.put(Field.EXCLUDED.key, true);
            }
            topics.forEach(
                    topic -> post.fields.withArrayProperty(Field.TOPICS.key).add(topic));
        }
    }
}
