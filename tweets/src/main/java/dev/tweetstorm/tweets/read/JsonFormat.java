package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The shape in which one network or tool writes its posts. A record that has none of these shapes is read by its fields' names.
 *
 * @param posts those in a record, of which a notice has none
 */
record JsonFormat(Predicate<JsonNode> matches, Function<JsonNode, List<Post>> posts, Kind kind) {
    enum Kind {
        PLAIN,
        /** Its own text field is not plain text, and is never taken as it stands. */
        MARKUP,
        /** It wraps posts or is a notice, and is easy to mistake: a record that has a text of its own is not one. */
        ENVELOPE
    }

    /** The first that matches is taken. */
    static final List<JsonFormat> ALL = List.of(
            new JsonFormat(MastodonJson::isStatus, record -> List.of(MastodonJson.post(record)), Kind.MARKUP),
            new JsonFormat(JetstreamEvent::isOne, record -> new JetstreamEvent(record).posts(), Kind.PLAIN),
            new JsonFormat(TwitterJson::isV1, record -> List.of(TwitterJson.v1(record)), Kind.PLAIN),
            new JsonFormat(
                    TwitterJson::isV2, record -> List.of(TwitterJson.v2(record, Map.of(), Map.of())), Kind.PLAIN),
            new JsonFormat(TwitterJson::isSnscrape, record -> List.of(TwitterJson.snscrape(record)), Kind.PLAIN),
            new JsonFormat(
                    record -> record.size() == 1 && record.path("tweet").isObject(),
                    record -> List.of(TwitterJson.v1(record.path("tweet"))),
                    Kind.ENVELOPE),
            new JsonFormat(
                    record ->
                            !TwitterJson.hasText(record) && record.path("data").isContainerNode(),
                    TwitterJson::page,
                    Kind.ENVELOPE),
            new JsonFormat(TwitterJson::isNotice, record -> List.of(), Kind.ENVELOPE));
}
