package dev.tweetstorm.store.layout;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.TrendsExtent;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row of CorpusStates, which says how far the upkeep of a corpus has come. Only the holder of the corpus's lock changes it. Its three marks are
 * stamps of {@link RecordId}, and {@code indexed <= sealed <= merged}.
 */
public final class CorpusState {
    /** {@link #tagging} starts with this while the posts are being given other topics. */
    public static final String RETAGGING = "becoming ";

    public String id = "";

    /** The records before this have their keys in the {@link KeyIndex}. */
    public long indexed;

    /** The records before this have {@link Slices}, and keep their ids. No post is in two of them, even for a moment. */
    public long sealed;

    /** The records before this have had their repeats merged, and all that are to come have later stamps. */
    public long merged;

    /** These count the posts between the marks. */
    public long unindexedPosts;

    public long unsealedPosts;

    public List<KeyIndex.Run> runs = List.of();

    /** This says whether any of its posts has ever been marked as a copy or as none. */
    public boolean hasCopyMarks;

    /** If this is true, the records that are not sealed may have copies or slices, which a pass that was cut short has left. */
    public boolean isSealing;

    /** The slices of these records may be out of date, for the same reason. */
    public List<String> changing = List.of();

    /** This is when records were last sealed, in milliseconds since the epoch. */
    public long sealedAt;

    /** The leases of the writers that the last pass saw. */
    public List<String> writers = List.of();

    /** For the latest runs, this has how many of their posts were new, or a negative number if that is not known. */
    public Map<String, Long> newPosts = new LinkedHashMap<>();

    /** The records before this have been counted in {@link #newPosts}. */
    public long newPostsBefore;

    /** These are {@link Corpus#tagging} and {@link Corpus#counting}, as far as all posts and all trends agree with them. */
    public String tagging = "";

    public String counting = "";

    /** The trends of these spans of time have yet to follow their posts. */
    public List<long[]> uncounted = List.of();

    /** This grows whenever the trends change. */
    public long version;

    public TrendsExtent trends = TrendsExtent.NONE;
    public long seconds;
    public long settledAt;

    /** Retention has deleted the posts that were stored before this time. */
    public long expired;

    public static CorpusState of(Dataverse dataverse, String corpus) throws IOException {
        return dataverse.find("CorpusStates", corpus, CorpusState.class).orElseGet(() -> empty(corpus));
    }

    public static CorpusState empty(String corpus) {
        CorpusState state = new CorpusState();
        state.id = corpus;
        return state;
    }

    /** Returns that of one corpus, or those of all. */
    public static List<CorpusState> all(Dataverse dataverse, @Nullable String corpus) throws IOException {
        return corpus == null ? dataverse.all("CorpusStates", CorpusState.class) : List.of(of(dataverse, corpus));
    }

    /** The views show only the corpora that have a state. */
    public static void createIfMissing(Dataverse dataverse, String corpus) throws IOException {
        try {
            if (dataverse.find("CorpusStates", corpus, CorpusState.class).isEmpty()) {
                dataverse.run(
                        "INSERT INTO CorpusStates (SELECT VALUE x FROM parse_json($p) x);",
                        Map.of("p", Dataverse.json(List.of(empty(corpus)))),
                        Dataverse.QUICK);
            }
        } catch (StatementException e) {
            if (!e.isDuplicateKey()) {
                throw e;
            }
        }
    }

    public void save(Dataverse dataverse) throws IOException {
        dataverse.upsert("CorpusStates", null, List.of(this), 1);
    }

    public RecordId ids() {
        return new RecordId(id);
    }

    public Batches.Range range(long from, long to) {
        return new Batches.Range(id, ids().at(from), ids().at(to));
    }

    // The views read these three.

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    String prefix() {
        return ids().prefix;
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    String sealedId() {
        return ids().at(sealed);
    }

    /** The views fetch the corpus's recent posts by this key. It is negative, so no post has it as its hash. */
    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    long marker() {
        return -1 - (ids().salt >>> 2);
    }
}
