package dev.tweetstorm.tweets;

import java.util.List;

/**
 * Where a chunk's tweets come from.
 *
 * @param isArchive whether they were written before they were read, so that their arrival says nothing of their time
 * @param tagging names the topics with which they were tagged, or is {@link #UNTAGGED}
 * @param pendingTopics the names and queries of those topics, until the tweets are scored towards them
 */
public record Origin(String source, boolean isArchive, String tagging, List<String> pendingTopics) {
    /** The store tags such posts itself. */
    public static final String UNTAGGED = "";

    public static final Origin NONE = new Origin("");

    public Origin(String source) {
        this(source, false, UNTAGGED, List.of());
    }

    public Origin tagged(String name, List<String> pending) {
        return new Origin(source, isArchive, name, pending);
    }
}
