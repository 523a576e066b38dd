package dev.tweetstorm.store;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Draw;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The dataset CorpusNotes, which has a corpus's samples and the definitions of its themes. */
public record CorpusNotes(Dataverse dataverse) {
    private static final String DATASET = "CorpusNotes";
    private static final String DRAW = "draw:";

    private record StoredThemes(String id, String corpus, String definition) {}

    /** Returns an id that is equal for samples of the same posts. */
    public static String drawId(String corpus, Object... frame) {
        return DRAW + new Digest().add(corpus).add(Arrays.toString(frame)).finish();
    }

    public List<Draw> draws(String corpus) throws IOException {
        return dataverse.list(
                "SELECT VALUE x FROM CorpusNotes x WHERE x.id >= $low AND x.id < $low || '~' AND x.corpus = $corpus;",
                Map.of("low", DRAW, "corpus", corpus),
                Dataverse.QUICK,
                Draw.class);
    }

    public void save(Draw draw) throws IOException {
        dataverse.upsert(DATASET, null, List.of(draw), 1);
    }

    public void remove(List<String> ids) throws IOException {
        dataverse.remove(DATASET, ids);
    }

    /** Returns the id by which an annotation names these themes. */
    public String saveThemes(String corpus, String name, String definition) throws IOException {
        String id = Annotation.THEMES
                + new Digest().add(corpus).add(name).add(definition).finish();
        dataverse.upsert(DATASET, null, List.of(new StoredThemes(id, corpus, definition)), 1);
        return id;
    }

    public Optional<String> themes(String id) throws IOException {
        return dataverse.find(DATASET, id, StoredThemes.class).map(StoredThemes::definition);
    }
}
