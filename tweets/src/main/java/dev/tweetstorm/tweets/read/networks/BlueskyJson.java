package dev.tweetstorm.tweets.read.networks;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.Field;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/** A post as Bluesky's API shows it. Its id and author are those that Jetstream gives. */
public final class BlueskyJson {
    private BlueskyJson() {}

    public static boolean isView(JsonNode view) {
        return view.path("uri").asText().startsWith("at://") && recordOf(view).has("text");
    }

    private static JsonNode recordOf(JsonNode view) {
        return view.path(view.has("record") ? "record" : "value");
    }

    /** Returns the post, or none if it has no text. */
    public static List<Post> view(JsonNode view) {
        JsonNode record = recordOf(view);
        String uri = view.path("uri").asText();
        String text = Post.firstText(record.path("text"));
        return text.isBlank()
                ? List.of()
                : List.of(withContext(
                                record,
                                new Post(
                                        view,
                                        uri,
                                        text,
                                        Post.firstText(record.path("createdAt"), record.path("created_at")),
                                        accountIn(uri),
                                        Post.scalar(record.path("langs").path(0)),
                                        ""))
                        .withFollowersOf(view.path("author")));
    }

    private static String accountIn(String uri) {
        return StringUtils.substringBefore(StringUtils.substringAfter(uri, "at://"), "/");
    }

    /** Adds the post's address on the web, whom it replies to, and where its links lead. */
    static Post withContext(JsonNode record, Post post) {
        return post.with(
                        Field.URL,
                        "https://bsky.app/profile/" + post.author() + "/post/"
                                + StringUtils.substringAfterLast(post.id(), "/"))
                .with(
                        Field.REPLY_TO,
                        accountIn(
                                record.path("reply").path("parent").path("uri").asText()))
                .withLinks(
                        "uri",
                        record.path("facets"),
                        record.path("embed").path("external"),
                        record.path("embed").path("media"));
    }
}
