package dev.tweetstorm.topology;

import static java.util.Objects.requireNonNullElse;
import static org.apache.commons.lang3.Validate.isTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.StringUtils;

/** X's rules, filtered stream and recent search, with the parameters, limits and answers of version 2.159 of its OpenAPI file. */
public final class XDouble extends NetworkDouble {
    private static final long EPOCH = 1_288_834_974_657L;
    private static final Map<String, List<String>> FIELDS = Map.of(
            "tweet.fields",
                    List.of(
                            "author_id",
                            "created_at",
                            "edit_history_tweet_ids",
                            "entities",
                            "in_reply_to_user_id",
                            "lang",
                            "note_tweet",
                            "public_metrics",
                            "referenced_tweets"),
            "expansions", List.of("author_id", "in_reply_to_user_id", "referenced_tweets.id"),
            "user.fields", List.of("public_metrics", "username"));
    private static final Set<String> OF_SEARCH = Set.of("query", "max_results", "since_id", "until_id", "next_token");

    /** This gives the tag of each rule. */
    public final Map<String, String> rules = new ConcurrentHashMap<>();

    /** This has a post's id for each time that it was sent. */
    public final List<Long> sent = new CopyOnWriteArrayList<>();

    private final NavigableMap<Long, ObjectNode> posts = new ConcurrentSkipListMap<>();
    private int sequence;

    public XDouble() throws IOException {}

    public long post(String text) {
        return post(text, Duration.ZERO, List.of());
    }

    /** @param earlier the ids of the versions that it replaces */
    public synchronized long post(String text, Duration age, List<Long> earlier) {
        Instant time = Instant.now().minus(age).truncatedTo(ChronoUnit.MILLIS);
        long id = ((time.toEpochMilli() - EPOCH) << 22) + sequence++;
        ObjectNode post = JSON.createObjectNode()
                .put("id", "" + id)
                .put("text", StringUtils.abbreviate(text, 280))
                .put("author_id", "7")
                .put("lang", "en")
                .put("created_at", time.toString());
        if (text.length() > 280) {
            post.putObject("note_tweet").put("text", text);
        }
        post.putObject("public_metrics").put("like_count", 3);
        Stream.concat(earlier.stream(), Stream.of(id))
                .map(String::valueOf)
                .forEach(post.putArray("edit_history_tweet_ids")::add);
        earlier.forEach(posts::remove);
        posts.put(id, post);
        if (age.isZero()
                && rules.keySet().stream().anyMatch(rule -> matches(rule, post))
                && send(answerWith(post) + "\r\n")) {
            sent.add(id);
        }
        return id;
    }

    /** Ends the stream as X does, with a last message. */
    public synchronized void disconnect() {
        var unused = send(
                "{\"errors\":[{\"title\":\"operational-disconnect\",\"detail\":\"This stream has been disconnected\"}]}\r\n");
        cut();
    }

    private static ObjectNode answerWith(JsonNode data) {
        ObjectNode answer = JSON.createObjectNode().set("data", data);
        answer.putObject("includes")
                .putArray("users")
                .addObject()
                .put("id", "7")
                .put("username", "fernwick")
                .putObject("public_metrics")
                .put("followers_count", 90);
        answer.putArray("errors")
                .addObject()
                .put("title", "Not Found Error")
                .put("type", "https://api.twitter.com/2/problems/resource-not-found");
        return answer;
    }

    /** It knows words, their negation, is:retweet, and OR with no parentheses. */
    private static boolean matches(String rule, JsonNode post) {
        String text = post.at("/note_tweet/text").asText(post.path("text").asText());
        List<String> words = List.of(text.replaceFirst("^RT ", "is:retweet ").split(" "));
        return Stream.of(rule.split(" OR ")).anyMatch(all -> Stream.of(all.split(" "))
                .allMatch(term -> words.contains(term.replaceFirst("^-", "")) != term.startsWith("-")));
    }

    @Override
    void answer(HttpExchange exchange, HttpUrl url) throws IOException {
        String path = url.encodedPath();
        if (path.equals("/2/tweets/search/stream/rules")) {
            reply(
                    exchange,
                    200,
                    exchange.getRequestMethod().equals("POST")
                            ? change(JSON.readTree(exchange.getRequestBody()))
                            : Map.of(
                                    "data",
                                    rules.keySet().stream().map(this::rule).toList()));
            return;
        }
        FIELDS.forEach((name, all) -> isTrue(
                Set.of(requireNonNullElse(url.queryParameter(name), "").split(","))
                        .equals(Set.copyOf(all)),
                name));
        boolean isSearch = path.equals("/2/tweets/search/recent");
        isTrue(isSearch || path.equals("/2/tweets/search/stream"), "no such path");
        url.queryParameterNames()
                .forEach(name -> isTrue(FIELDS.containsKey(name) || (isSearch && OF_SEARCH.contains(name)), name));
        Integer fault = isSearch ? pageFaults.poll() : null;
        if (fault != null) {
            exchange.getResponseHeaders()
                    .set("x-rate-limit-reset", "" + (Instant.now().getEpochSecond() + 1));
            reply(exchange, fault, Map.of("title", "No search now"));
        } else if (isSearch) {
            reply(exchange, 200, search(url));
        } else if (isConnected()) {
            reply(exchange, 429, Map.of("title", "ConnectionException", "connection_issue", "TooManyConnections"));
        } else {
            serve(exchange, "\r\n");
        }
    }

    private Map<String, String> rule(String value) {
        return Map.of("id", Integer.toUnsignedString(value.hashCode()), "value", value, "tag", rules.get(value));
    }

    /** A list with a bad rule adds none. */
    private Object change(JsonNode body) {
        isTrue(body.size() == 1 && (body.has("add") || body.has("delete")), "a change adds or deletes");
        body.at("/delete/ids").forEach(id -> rules.keySet()
                .removeIf(value -> rule(value).get("id").equals(id.asText())));
        List<Map<String, Object>> errors = body.path("add").findValuesAsText("value").stream()
                .filter(value -> rules.containsKey(value) || value.contains("forbidden"))
                .map(value -> Map.<String, Object>of(
                        "value",
                        value,
                        "title",
                        rules.containsKey(value) ? "DuplicateRule" : "UnprocessableEntity",
                        "details",
                        List.of("a bad word")))
                .toList();
        if (!errors.isEmpty()) {
            return Map.of("errors", errors);
        }
        body.path("add")
                .forEach(rule ->
                        rules.put(rule.path("value").asText(), rule.path("tag").asText()));
        return Map.of(
                "data",
                body.path("add").findValuesAsText("value").stream()
                        .map(this::rule)
                        .toList());
    }

    private ObjectNode search(HttpUrl url) {
        String query = url.queryParameter("query");
        int size = Integer.parseInt(url.queryParameter("max_results"));
        long since = Long.parseLong(url.queryParameter("since_id"));
        isTrue(!query.isEmpty() && query.length() <= 512 && size >= 10 && size <= 100, "a limit");
        isTrue(
                (since >> 22) + EPOCH
                        > System.currentTimeMillis() - Duration.ofDays(7).toMillis(),
                "since_id is too old");
        List<ObjectNode> found = posts
                .subMap(since, false, Long.parseLong(url.queryParameter("until_id")), false)
                .descendingMap()
                .values()
                .stream()
                .filter(post -> matches(query, post))
                .limit(size + 1L)
                .toList();
        List<ObjectNode> page = found.subList(0, Math.min(size, found.size()));
        page.forEach(post -> sent.add(post.path("id").asLong()));
        ObjectNode answer = page.isEmpty() ? JSON.createObjectNode() : answerWith(JSON.valueToTree(page));
        ObjectNode meta = answer.putObject("meta").put("result_count", page.size());
        if (found.size() > size) {
            meta.put("next_token", "b26v89c19zqg8o3f");
        }
        return answer;
    }
}
