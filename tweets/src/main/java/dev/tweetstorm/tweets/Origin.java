package dev.tweetstorm.tweets;

/**
 * Where a chunk comes from: the source's name, for people, and the stretch of it that its tweets cover.
 *
 * @param tagging stands for the topics that have been looked for in it
 */
public record Origin(String source, Span span, String tagging) {
    public static final Origin NONE = new Origin("", Span.counted(Span.PASSING, 0, 0));

    public Origin(String source, Span span) {
        this(source, span, "");
    }
}
