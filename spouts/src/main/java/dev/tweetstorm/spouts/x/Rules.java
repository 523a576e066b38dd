package dev.tweetstorm.spouts.x;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.spouts.intake.IntervalTimer;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** The rules that stand for the corpus's topics, and the test of the posts that they bring. Only the source's thread may use it. */
final class Rules {
    /** A rule is ours if its tag starts with this. */
    private static final String TAG = "tweetstorm ";

    private final IntervalTimer poll = new IntervalTimer(Duration.ofSeconds(2));
    private final HttpApi api;
    private final HttpUrl url;
    private final Settings settings;
    private final BitSet found = new BitSet();

    /** This gives the topic of each rule. */
    private final Map<String, String> wanted = new LinkedHashMap<>();

    private List<Topic> topics = List.of();
    private PostMatcher matcher = new PostMatcher(List.of());

    Rules(HttpApi api, HttpUrl url, Settings settings) {
        this.api = api;
        this.url = url;
        this.settings = settings;
    }

    /** Reads the topics again if it is time, and returns whether they have changed. */
    boolean refresh(Feed feed) {
        if (!poll.isDue()) {
            return false;
        }
        List<Topic> now;
        try {
            now = feed.storage.topics().map(Topic::ofFlat).orElseGet(() -> Topic.all(settings));
        } catch (IOException outage) {
            // The sink reports the outage.
            now = topics.isEmpty() ? Topic.all(settings) : topics;
        }
        now = now.stream()
                .filter(rule -> !Annotation.isRule(rule) && !rule.name().equals(Topic.EXCLUSION))
                .toList();
        if (now.equals(topics)) {
            return false;
        }
        translate(now, feed);
        topics = now;
        return true;
    }

    private void translate(List<Topic> now, Feed feed) {
        Map<String, Query> queries = now.stream().collect(toMap(Topic::name, Topic::parsed));
        // Annotations are given later, so a topic that asks for one has to take all that its rules bring.
        Set<String> annotations = Stream.concat(
                        Stream.of(Annotation.THEME),
                        settings.get(Keys.ANNOTATE).stream().map(Annotation::name))
                .collect(toSet());
        matcher = new PostMatcher(
                now.stream()
                        .map(Topic::parsed)
                        .map(query -> query.terms()
                                        .anyMatch(term -> term instanceof Query.Comparison field
                                                && annotations.contains(field.name()))
                                ? new Query.And(List.of())
                                : query)
                        .toList(),
                now.stream().map(Topic::name).toList());
        wanted.clear();
        for (Topic topic : now) {
            RuleWriter.Result result = RuleWriter.write(topic.parsed(), queries);
            result.rules().forEach(rule -> wanted.putIfAbsent(rule, topic.name()));
            if (result.rules().stream().anyMatch(rule -> rule.length() > RuleWriter.LONGEST)) {
                feed.intake.task.alarm(
                        "Topic " + topic.name()
                                + " is too long for X's search, so only the stream brings its posts, and its gaps are not filled");
            }
            if (!topics.contains(topic)) {
                feed.intake.task.notice(
                        "Topic " + topic.name()
                                + (result.rules().isEmpty()
                                        ? " asks X for nothing, as it needs a whole word or an account in each alternative; it gets only the posts that other topics bring"
                                        : " asks X for " + String.join(" OR ", result.rules())
                                                + (result.unsaid().isEmpty()
                                                        ? ""
                                                        : "; X cannot say " + String.join(", ", result.unsaid())
                                                                + ", so that is tested here, after X has charged for the posts")));
            }
        }
    }

    /** @throws UserException if there is no rule */
    void requireAny() {
        if (wanted.isEmpty()) {
            throw new UserException("X needs a topic that it can look for, as in --track acme='@acme -is:retweet'");
        }
    }

    /** Returns queries for a search that finds what the rules would. */
    List<String> queries() {
        return RuleWriter.packed(wanted.keySet().stream()
                .filter(rule -> rule.length() <= RuleWriter.LONGEST)
                .toList());
    }

    /** Returns whether a post may be of some topic. */
    boolean takes(Searchable post) {
        matcher.find(post, true, found);
        return !found.isEmpty();
    }

    private List<JsonNode> list() throws IOException {
        List<JsonNode> rules = new ArrayList<>();
        for (HttpUrl page = url; page != null; ) {
            JsonNode answer = api.get(page);
            answer.path("data").forEach(rules::add);
            JsonNode next = answer.at("/meta/next_token");
            page = next.isTextual()
                    ? url.newBuilder()
                            .setQueryParameter("pagination_token", next.asText())
                            .build()
                    : null;
        }
        return rules;
    }

    /** Adds the rules that the app lacks, and returns whether there were any. One that X refuses is reported and given up. */
    boolean addMissing(Feed feed) throws IOException {
        Set<String> missing = new LinkedHashSet<>(wanted.keySet());
        list().forEach(rule -> missing.remove(rule.path("value").asText()));
        boolean hasAdded = !missing.isEmpty();
        // X may add none of a list that has a bad rule, so the others are sent again.
        while (!missing.isEmpty()) {
            ObjectNode body = JsonNodeFactory.instance.objectNode();
            missing.forEach(
                    rule -> body.withArray("add").addObject().put("value", rule).put("tag", TAG + wanted.get(rule)));
            JsonNode answer = api.post(url, body);
            int before = missing.size();
            answer.path("data")
                    .forEach(rule -> missing.remove(rule.path("value").asText()));
            for (JsonNode error : answer.path("errors")) {
                String rule = error.path("value").asText();
                if (!error.path("title").asText().equals("RulesCapExceeded")
                        && missing.remove(rule)
                        && !error.path("title").asText().equals("DuplicateRule")) {
                    feed.intake.task.alarm("X refuses the rule of topic " + wanted.remove(rule)
                            + ", which so gets none of its posts: " + XPosts.describe(error));
                }
            }
            if (missing.size() == before) {
                feed.intake.task.alarm("X has not added the rules of "
                        + missing.stream().map(wanted::get).distinct().collect(joining(", ")) + ": "
                        + XPosts.describe(answer.at("/errors/0")));
                break;
            }
        }
        return hasAdded;
    }

    /** Deletes our rules that no topic has. An app has one connection, so the run that holds it may delete those of earlier runs. */
    void replaceStale(Feed feed) throws IOException {
        List<JsonNode> others = list().stream()
                .filter(rule -> !wanted.containsKey(rule.path("value").asText()))
                .toList();
        ObjectNode body = JsonNodeFactory.instance.objectNode();
        ArrayNode ids = body.putObject("delete").putArray("ids");
        others.stream()
                .filter(rule -> rule.path("tag").asText().startsWith(TAG))
                .forEach(rule -> ids.add(rule.path("id").asText()));
        if (!ids.isEmpty()) {
            api.post(url, body);
            // The app may have had no room for the new ones.
            var unused = addMissing(feed);
        }
        if (ids.size() < others.size()) {
            feed.noticeOnce(
                    "Your app at X has rules that Tweetstorm did not make. They are left alone, and their posts count towards --max-posts");
        }
    }
}
