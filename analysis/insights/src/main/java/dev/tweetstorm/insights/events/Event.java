package dev.tweetstorm.insights.events;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Comparator;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One incident of one topic. Times are in milliseconds since the epoch, and the end is not included.
 *
 * @param ongoing whether it lasts to the latest posts
 * @param mood the mean score of its posts
 * @param source the one text or account that makes most of it, if that has been looked for and there is one
 * @param usualPosts the count expected from the baseline and the time of day, as {@code usualMood} is for the mood
 */
public record Event(
        String topic,
        Kind kind,
        long start,
        long end,
        boolean ongoing,
        long posts,
        double usualPosts,
        double mood,
        double usualMood,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Source source) {
    /** Falls in mood come first, then rises, surges and silences. In each, those that many people make come first, and then those that change the most posts. */
    public static final Comparator<Event> BY_IMPORTANCE = Comparator.comparing(Event::kind)
            .thenComparing(event -> event.source != null)
            .thenComparing(event -> -Math.abs((double) event.posts - event.usualPosts)
                    - (double) event.posts * Math.abs(event.mood - event.usualMood))
            .thenComparing(Event::start);

    public Event(
            String topic,
            Kind kind,
            long start,
            long end,
            boolean ongoing,
            long posts,
            double usualPosts,
            double mood,
            double usualMood) {
        this(topic, kind, start, end, ongoing, posts, usualPosts, mood, usualMood, null);
    }

    /** @param query finds its posts */
    public record Source(boolean isAccount, long posts, boolean isEstimate, String query) {
        String describe() {
            return String.format(
                    Locale.ROOT,
                    "mostly through %s%,d %s",
                    isEstimate ? "about " : "",
                    posts,
                    isAccount ? "posts by one account" : "copies of one post");
        }
    }

    public Event from(@Nullable Source one) {
        return new Event(topic, kind, start, end, ongoing, posts, usualPosts, mood, usualMood, one);
    }

    public enum Kind {
        MOOD_DOWN,
        MOOD_UP,
        VOLUME_UP,
        SILENCE;

        @JsonValue
        public String word() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }

        public boolean isOfMood() {
            return this == MOOD_DOWN || this == MOOD_UP;
        }

        /** Returns the order in which the most relevant posts of such an event come first. */
        public Posts.Order order() {
            return !isOfMood() ? Posts.Order.NEWEST : this == MOOD_DOWN ? Posts.Order.NEGATIVE : Posts.Order.POSITIVE;
        }

        /** Returns the label of the posts that make such an event, if they have one in common. */
        public @Nullable Sentiment sentiment() {
            return !isOfMood() ? null : this == MOOD_DOWN ? Sentiment.NEGATIVE : Sentiment.POSITIVE;
        }
    }

    /** The key by which an event's posts can be queried again. Its text is TOPIC/KIND/START/END. */
    public record Id(String topic, Kind kind, long start, long end) {
        public static Id parse(String text) {
            String[] parts = text.split("/", -1);
            try {
                if (parts.length == 4 && Instant.parse(parts[2]).isBefore(Instant.parse(parts[3]))) {
                    return new Id(
                            parts[0],
                            Kind.valueOf(parts[1].toUpperCase(Locale.ROOT).replace('-', '_')),
                            Instant.parse(parts[2]).toEpochMilli(),
                            Instant.parse(parts[3]).toEpochMilli());
                }
            } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
                // The message below covers these.
            }
            throw new UsageException("'" + text + "' is not an event's id; tweetstorm events lists them");
        }

        @JsonValue
        @Override
        public String toString() {
            return topic + "/" + kind.word() + "/" + Instant.ofEpochMilli(start) + "/" + Instant.ofEpochMilli(end);
        }
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public Id id() {
        return new Id(topic, kind, start, end);
    }

    /** Returns the change in mood, or the volume as a multiple of the usual. */
    public double size() {
        return kind.isOfMood() ? mood - usualMood : times();
    }

    private double times() {
        return (double) posts / Math.max(1, usualPosts);
    }

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    public String summary() {
        String cause = source == null ? "" : ", " + source.describe();
        String busier = usualPosts < 1
                ? Wording.count(posts, "post") + " where hardly any are usual"
                : String.format(Locale.ROOT, "%,.1f times the usual number of posts", times());
        return switch (kind) {
            case MOOD_DOWN, MOOD_UP -> {
                String verb = kind == Kind.MOOD_UP ? "rose" : "fell";
                yield "Mood " + verb + " from " + Wording.signed(usualMood) + " to " + Wording.signed(mood) + cause
                        + (times() >= Volume.LEAST_RISE ? ", with " + busier : "");
            }
            case VOLUME_UP -> busier + cause;
            case SILENCE ->
                String.format(
                        Locale.ROOT,
                        "Silence: %,d %s where about %,.0f are usual",
                        posts,
                        posts == 1 ? "post" : "posts",
                        usualPosts);
        };
    }

    /** Returns whether a part of it lies outside a span. Its figures are those of all of it. */
    public boolean exceeds(long from, long to) {
        return start < from || end > to;
    }

    /** Returns how long the two overlap, which is negative if they are apart. */
    public long overlap(Event other) {
        return Math.min(end, other.end) - Math.max(start, other.start);
    }

    /** Returns the JSON that commands print and alerts send. */
    public ObjectNode json() {
        return JsonNodeFactory.instance
                .objectNode()
                .put("topic", topic)
                .put("kind", kind.word())
                .put("start", Instant.ofEpochMilli(start).toString())
                .put("end", Instant.ofEpochMilli(end).toString())
                .put("size", rounded(size()))
                .put("posts", posts)
                .put("usualPosts", Math.round(usualPosts))
                .put("mood", rounded(mood))
                .put("usualMood", rounded(usualMood))
                .put("ongoing", ongoing)
                .put("id", id().toString())
                .put("summary", summary());
    }

    private static double rounded(double value) {
        return Math.rint(value * 1_000) / 1_000 + 0.0;
    }
}
