package dev.tweetstorm.tweets;

import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The fields of a post beside its time and its score. This is their one declaration: the encoders, the views, the exports and the checks of
 * queries follow it. An empty value means that the post has none. A new field goes last, as the spool stores them in this order.
 */
public enum Field {
    ID("id", Type.TEXT),
    TEXT("text", Type.TEXT),
    LANG("lang", Type.TEXT),
    AUTHOR("author", Type.TEXT),
    RETWEET_OF("retweetOf", Type.TEXT),
    /** The input's other fields that the user asked to keep. */
    EXTRA("extra", Type.JSON),
    /** The sentiment that the input claims, as written there. It is read for training and evaluation, and for a run that names its column. */
    LABEL("label", Type.NOT_STORED),
    /** The names of the tracked topics that the post has. */
    TOPICS("topics", Type.JSON),
    LIKES("likes", Type.JSON),
    REPOSTS("reposts", Type.JSON),
    REPLIES("replies", Type.JSON),
    /** How many followed its author. */
    FOLLOWERS("followers", Type.JSON),
    /** Its own address on the web. */
    URL("url", Type.TEXT),
    /** The author to whom it replies. */
    REPLY_TO("replyTo", Type.TEXT),
    /** The addresses to which its shortened links and its cards lead, with a space between them. */
    LINKS("links", Type.TEXT),
    /** This is true if the corpus's standing exclusion leaves the post out of its figures. */
    EXCLUDED("excluded", Type.JSON),
    /** The sentiment towards each of its topics, as {@link Towards} writes it. */
    TOWARDS("towards", Type.JSON),
    /** The words towards which the input wants its sentiment. */
    TARGET("target", Type.NOT_STORED),
    /** The label that a person gave it, and how it was chosen for that. */
    CHECKED("checked", Type.JSON),
    /** Its further labels by name, such as its theme. */
    ANNOTATIONS("annotations", Type.JSON);

    public enum Type {
        TEXT,
        /** A number, a list or an object, as JSON in ASCII. */
        JSON,
        NOT_STORED
    }

    public static final List<Field> ALL = List.of(values());

    /** The fields that are whole numbers. */
    public static final List<Field> COUNTS = List.of(LIKES, REPOSTS, REPLIES, FOLLOWERS);

    /** The stored fields that a post may lack, in the order in which they are printed. */
    public static final List<Field> OPTIONAL = ALL.stream()
            .filter(field -> field != ID && field != TEXT && field.type != Type.NOT_STORED)
            .sorted(Comparator.comparing((Field field) -> field == EXTRA))
            .toList();

    /** The names of all that a stored post has, in the order in which they are printed. */
    public static final List<String> NAMES = Stream.of(
                    Stream.of(ID.key, TEXT.key, "sentiment", "score", "createdAt"),
                    OPTIONAL.stream().map(field -> field.key),
                    Stream.of("corpus", "model", "storedAt"))
            .flatMap(names -> names)
            .toList();

    /** Its name in JSON and in SQL++. */
    public final String key;

    public final Type type;

    Field(String key, Type type) {
        this.key = key;
        this.type = type;
    }
}
