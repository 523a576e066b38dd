package dev.tweetstorm.tweets.read;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.read.networks.Post;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the arrays of posts inside a JSON object, whatever their names. */
final class NestedPosts {
    /** Under one of these names an object needs only a text to be a post. Hashtags and the like have texts too. */
    private static final Pattern LIST_OF_POSTS =
            Pattern.compile("(?i).*(comments?|messages?|reviews?|posts?|tweets?|replies)|items|results");

    private static final List<String> REPLIES = List.of("replies", "Replies", "children", "reply_comment");

    /** An array is judged by this many of its first elements. */
    static final int LOOKED_AT = 20;

    private final Function<JsonNode, Columns> columns;

    NestedPosts(Function<JsonNode, Columns> columns) {
        this.columns = columns;
    }

    /** Returns the text of a string, or of an array of parts, each of which is a string or an object with a text. */
    static String text(JsonNode field) {
        return field.isArray()
                ? field.valueStream()
                        .map(part -> Post.firstText(part, part.path("text")))
                        .collect(joining())
                : Post.firstText(field);
    }

    /** Returns whether an element of the array with this name is a post. */
    boolean isPost(String list, JsonNode element) {
        if (!element.isObject()) {
            return false;
        }
        Columns found = columns.apply(element);
        return found.of(Role.TEXT) != Columns.NONE
                && !text(element.path(found.names().get(found.of(Role.TEXT)))).isEmpty()
                && (LIST_OF_POSTS.matcher(list).matches()
                        || Stream.of(Role.ID, Role.DATE, Role.AUTHOR).anyMatch(role -> found.names().stream()
                                .anyMatch(name -> !name.equals("name") && role.fit(name) >= 0)));
    }

    private boolean isList(String name, JsonNode value) {
        return value.isArray() && value.valueStream().limit(LOOKED_AT).anyMatch(each -> isPost(name, each));
    }

    /** Returns the elements of each array of posts, at any depth. */
    List<JsonNode> in(JsonNode document) {
        List<JsonNode> posts = new ArrayList<>();
        collect("", document, posts);
        return posts;
    }

    /** Returns the posts that a record holds in place of a text of its own. An array named "text" holds the parts of one. */
    List<JsonNode> insteadOf(JsonNode text, JsonNode record) {
        boolean hasText = text.isValueNode() || (text.isArray() && text.equals(record.path("text")));
        return hasText ? List.of() : in(record);
    }

    private void collect(String name, JsonNode value, List<JsonNode> posts) {
        if (isList(name, value)) {
            value.forEach(posts::add);
        } else if (value.isArray()) {
            value.forEach(each -> collect("", each, posts));
        } else {
            value.properties().forEach(field -> collect(field.getKey(), field.getValue(), posts));
        }
    }

    List<JsonNode> repliesTo(JsonNode post) {
        List<JsonNode> replies = new ArrayList<>(0);
        for (String name : REPLIES) {
            collect(name, post.path(name), replies);
        }
        return replies;
    }

    /** Returns the name of an array of posts that lies in a post and is not its replies. */
    Optional<String> unreadIn(JsonNode post) {
        return post.propertyStream()
                .filter(field -> !REPLIES.contains(field.getKey())
                        && !field.getKey().startsWith("text")
                        && isList(field.getKey(), field.getValue()))
                .map(Map.Entry::getKey)
                .findFirst();
    }
}
