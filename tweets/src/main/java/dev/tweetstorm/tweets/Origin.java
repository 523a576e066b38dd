package dev.tweetstorm.tweets;

/** Where a chunk comes from: the source's name, for people, and the stretch of it that its tweets cover. */
public record Origin(String source, Span span) {
    public static final Origin NONE = new Origin("", Span.counted(Span.PASSING, 0, 0));
}
