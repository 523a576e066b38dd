package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.Field;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.TextNode;

/** Mastodon's statuses. Their {@code id} means something to one server only, so {@code uri} stands for it. */
public final class MastodonJson {
    private MastodonJson() {}

    public static boolean isStatus(JsonNode record) {
        return record.has("content") && record.has("uri") && (record.has("account") || record.has("visibility"));
    }

    /** Returns the post, or none if it is only a picture. */
    public static List<Post> status(JsonNode status) {
        Post post = post(status);
        return post.text().isEmpty()
                        && status.findValues("media_attachments").stream().anyMatch(media -> !media.isEmpty())
                ? List.of()
                : List.of(post);
    }

    public static boolean isActivity(JsonNode record) {
        return record.has("actor")
                && record.has("object")
                && record.path("type").isTextual();
    }

    /** Returns the post of an outbox activity. A boost has only its post's address, and so gives none. */
    public static List<Post> activity(JsonNode activity) {
        JsonNode note = activity.path("object");
        String text = text(Post.firstText(note.path("content")));
        String actor = Post.scalar(activity.path("actor"));
        return !activity.path("type").asText().equals("Create") || text.isEmpty()
                ? List.of()
                : List.of(new Post(
                        note,
                        Post.scalar(note.path("id")),
                        text,
                        Post.scalar(note.path("published")),
                        actor.replaceFirst("^.*/users/(?=[^/]+$)", ""),
                        note.path("contentMap")
                                .propertyStream()
                                .map(Map.Entry::getKey)
                                .findFirst()
                                .orElse(""),
                        ""));
    }

    public static boolean isEvent(JsonNode record) {
        return record.path("event").isTextual() && (record.has("payload") || record.has("stream"));
    }

    /** A new status comes as JSON in a string. Edits and deletes give nothing. */
    public static List<JsonNode> event(JsonNode event, JsonMapper parser) {
        JsonNode payload = event.path("payload");
        return !event.path("event").asText().equals("update")
                ? List.of()
                : List.of(payload.isTextual() ? Uncheck.get(() -> parser.readTree(payload.textValue())) : payload);
    }

    private static Post post(JsonNode status) {
        JsonNode boosted = status.path("reblog");
        JsonNode shown = boosted.isObject() ? boosted : status;
        return new Post(
                        status,
                        Post.scalar(status.path("uri")),
                        text(Post.firstText(shown.path("content"))),
                        "",
                        Post.handle(status.path("account")),
                        Post.scalar(shown.path("language")),
                        Post.scalar(boosted.path("uri")))
                .with(Field.LIKES, status.path("favourites_count"))
                .with(Field.URL, status.path("url"), shown.path("url"))
                .with(Field.REPLY_TO, repliedTo(status))
                .withFollowersOf(status.path("account"));
    }

    /** A status names the account that it replies to by an id, and has that account among its mentions or as its author. */
    private static String repliedTo(JsonNode status) {
        String id = Post.scalar(status.path("in_reply_to_account_id"));
        return id.isEmpty()
                ? id
                : Stream.concat(status.path("mentions").valueStream(), Stream.of(status.path("account")))
                        .filter(account -> Post.scalar(account.path("id")).equals(id))
                        .map(Post::handle)
                        .findFirst()
                        .orElse(id);
    }

    private static String text(String html) {
        StringBuilder text = new StringBuilder();
        Element body = Jsoup.parseBodyFragment(html).body();
        // The server adds this link to a post that quotes another.
        body.select(".quote-inline").remove();
        body.traverse((node, depth) -> {
            if (node instanceof TextNode words) {
                text.append(words.getWholeText());
            } else if (node.nameIs("br") || node.nameIs("li")) {
                text.append('\n');
            } else if (node.nameIs("p") || node.nameIs("blockquote") || node.nameIs("pre")) {
                text.append("\n\n");
            }
        });
        return text.toString().strip();
    }
}
