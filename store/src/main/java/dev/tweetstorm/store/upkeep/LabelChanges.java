package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Checks;
import dev.tweetstorm.store.layout.CorpusEditor;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.layout.StoredBatch;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Some changes to people's labels, which {@link Upkeep#label} makes. A post is named by its id and its {@link CheckedPost#key}. */
public final class LabelChanges implements Change {
    private static final int IDS_AT_ONCE = 5_000;

    private final Map<String, Map<String, Consumer<Checks>>> byIdAndKey = new HashMap<>();
    private final Set<String> found = new HashSet<>();

    /** Notes that a post was drawn, to be labelled towards one of some topics. */
    public LabelChanges draw(String id, String key, String draw, String topic, List<String> among) {
        return add(id, key, post -> post.draw(draw, topic, among));
    }

    /** Labels a post because it was drawn. */
    public LabelChanges answer(String id, String key, CheckedLabel label) {
        return add(id, key, post -> post.answer(label));
    }

    /** Labels a post that someone picked out. */
    public LabelChanges correct(String id, String key, CheckedLabel label, String topic) {
        return add(id, key, post -> post.correct(label, topic));
    }

    public LabelChanges clear(String id, String key) {
        return add(id, key, Checks::clear);
    }

    private LabelChanges add(String id, String key, Consumer<Checks> change) {
        byIdAndKey.computeIfAbsent(id, any -> new HashMap<>()).put(key, change);
        return this;
    }

    /** Returns how many of the posts were there to be changed. */
    public int found() {
        return found.size();
    }

    @Override
    public boolean step(Pass pass) throws IOException {
        Set<String> holders = new TreeSet<>();
        for (List<String> ids : Dataverse.inGroups(List.copyOf(byIdAndKey.keySet()), IDS_AT_ONCE)) {
            Filter filter = Filter.of(pass.corpus.id());
            filter.ids = ids;
            holders.addAll(pass.editor.keys.holders(filter, RecordId.END));
        }
        for (List<String> some : Dataverse.inGroups(List.copyOf(holders), CorpusEditor.AT_ONCE)) {
            pass.editor.save(
                    pass.editor.records.load(some).stream().filter(this::change).toList());
        }
        return false;
    }

    private boolean change(StoredBatch batch) {
        boolean isChanged = false;
        for (StoredPost post : batch.posts) {
            Map<String, Consumer<Checks>> byKey = byIdAndKey.get(post.get(Field.ID));
            Checks checks = new Checks(post);
            Consumer<Checks> change = byKey == null ? null : byKey.get(checks.key());
            if (change != null) {
                change.accept(checks);
                found.add(checks.key());
                isChanged = true;
            }
        }
        return isChanged;
    }
}
