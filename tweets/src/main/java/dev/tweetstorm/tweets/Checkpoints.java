package dev.tweetstorm.tweets;

import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** Where sources keep how far they are stored. That is beside the posts, so a position holds for them and for no others. Any thread may call it. */
public interface Checkpoints {
    /** The names are stored, in lower case. */
    enum Kind {
        JETSTREAM,
        FILES,
        KAFKA
    }

    /** What the two numbers mean is up to the source. 0 is unknown. */
    record Cursor(long position, long mark) {
        public static final Cursor NONE = new Cursor(0, 0);
    }

    record Saved(String id, Kind kind, String source, Cursor cursor) {}

    /** Those that there are, by id. */
    Map<String, Saved> load(Collection<String> ids) throws IOException;

    void save(List<Saved> checkpoints) throws IOException;

    void remove(String id) throws IOException;

    /** For each of these {@link Span#stream() streams} of which the corpus has had posts, the position of the last. It scans the corpus. */
    Map<String, Long> lastStored(String corpus, Collection<String> streams) throws IOException;
}
