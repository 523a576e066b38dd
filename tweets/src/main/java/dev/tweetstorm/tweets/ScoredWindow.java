package dev.tweetstorm.tweets;

import java.util.List;

/** The chunks of a window, once an engine has scored them. */
public record ScoredWindow(List<ScoredChunk> chunks) {
    public int size() {
        return chunks.stream().mapToInt(scored -> scored.chunk().size()).sum();
    }
}
