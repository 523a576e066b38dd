package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.databind.JsonNode;
import org.jsoup.Jsoup;
import org.jsoup.nodes.TextNode;

/** Mastodon's statuses. Their {@code id} means something to one server only, so {@code uri} stands for it. */
final class MastodonJson {
    private MastodonJson() {}

    static boolean isStatus(JsonNode record) {
        return record.has("content") && record.has("uri") && (record.has("account") || record.has("visibility"));
    }

    static Post post(JsonNode status) {
        JsonNode boosted = status.path("reblog");
        JsonNode shown = boosted.isObject() ? boosted : status;
        return new Post(
                status,
                Post.scalar(status.path("uri")),
                text(Post.firstText(shown.path("content"))),
                "",
                Post.handle(status.path("account")),
                Post.scalar(shown.path("language")),
                Post.scalar(boosted.path("uri")));
    }

    private static String text(String html) {
        StringBuilder text = new StringBuilder();
        Jsoup.parseBodyFragment(html).body().traverse((node, depth) -> {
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
