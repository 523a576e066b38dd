package dev.tweetstorm.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.why.EventSource;
import dev.tweetstorm.insights.why.Reasons;
import dev.tweetstorm.insights.why.Why;
import dev.tweetstorm.store.Posts.Post;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.commons.lang3.StringUtils;

/** An alert's JSON. Its {@code text} is what Slack and Mattermost show. */
public final class Message {
    private static final int TERMS = 8;
    private static final int EXAMPLES = 3;
    private static final int LONGEST_QUOTE = 280;

    /** Slack and Mattermost escape differently, so each character that either acts on is replaced by a lookalike. */
    private static final String SIGNS = "@<>&*_~`#[]|\\$";

    private static final String LOOKALIKES = "＠‹›＆∗＿∼ʼ＃［］｜＼＄";

    private Message() {}

    static ObjectNode of(Store store, Settings settings, Event found) throws IOException {
        Figures figures = new Figures(store, store.corpora().get(settings.get(Keys.CORPUS)));
        Event event = EventSource.of(figures, found);
        Why why = Why.of(figures, event.id());
        if (event.kind() == Event.Kind.SILENCE) {
            return of(
                    settings,
                    event,
                    List.of(),
                    List.of(),
                    why.figures().leftOut(event.topic(), event.start(), event.end()).stream()
                            .toList());
        }
        Reasons reasons = why.ask(TERMS, Coverage.WHOLE);
        List<Post> examples = reasons.terms().isEmpty()
                ? store.posts().first(why.filter(), event.kind().order(), EXAMPLES).stream()
                        .map(post -> post.shortened(2 * LONGEST_QUOTE))
                        .toList()
                : reasons.examples(EXAMPLES);
        return of(settings, event, reasons.terms(), examples, reasons.notes());
    }

    /** Returns a made-up alert, for testing a webhook. */
    public static ObjectNode test(Settings settings) {
        long now = System.currentTimeMillis() / 1_000 * 1_000;
        Post post = new Post(
                "test", "This is a test from Tweetstorm. Nothing has happened.", null, "neutral", 0, now, false);
        ObjectNode alert = of(
                settings,
                new Event("test", Event.Kind.MOOD_DOWN, now - 60_000, now, false, 100, 100, -0.4, 0.1),
                List.of(new Reasons.Term("test", 1, 1, 1, 0, 0, List.of(post))),
                List.of(post),
                List.of());
        return alert.put("test", true)
                .put(
                        "text",
                        "A test, with made-up figures. " + alert.path("text").asText());
    }

    static ObjectNode of(
            Settings settings, Event event, List<Reasons.Term> terms, List<Post> examples, List<String> notes) {
        String link = link(settings, event);
        List<String> lines = new ArrayList<>();
        lines.add(String.format(
                Locale.ROOT,
                "%s: %s, since %s UTC.",
                event.topic().equals(Topic.ALL) ? "All posts" : inert(event.topic()),
                event.summary(),
                DateTimeFormatter.ofPattern("d MMM HH:mm:ss", Locale.ENGLISH)
                        .format(Instant.ofEpochMilli(event.start()).atOffset(ZoneOffset.UTC))));
        if (!terms.isEmpty()) {
            lines.add(terms.stream()
                    .map(term -> inert(term.term()) + " (" + term.count() + ")")
                    .collect(joining(", ", "Why: ", "")));
        }
        notes.forEach(note -> lines.add(inert(note)));
        examples.forEach(post -> lines.add("“" + inert(Utf8.shortened(post.text(), LONGEST_QUOTE)) + "”"));
        lines.add(link);
        ObjectNode alert = event.json()
                .put("corpus", settings.get(Keys.CORPUS))
                .put("link", link)
                .put("text", String.join("\n", lines));
        alert.putArray("terms")
                .addAll(terms.stream()
                        .map(term -> term.json().<ObjectNode>without("examples"))
                        .toList());
        alert.putArray("examples").addAll(examples.stream().map(Reasons::json).toList());
        return alert;
    }

    /** Returns the text on one line, with nothing that mentions, formats, links or makes an emoji. */
    static String inert(String text) {
        return StringUtils.replaceChars(text, SIGNS, LOOKALIKES)
                .replaceAll("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+", " ")
                .replaceAll(":(?=\\S)", "꞉")
                .replaceAll("(?<=\\S)\\.(?=[\\p{L}\\p{N}])", "․");
    }

    private static String link(Settings settings, Event event) {
        InetSocketAddress dashboard = settings.get(Keys.DASHBOARD);
        String page = settings.get(Keys.ALERT_LINK).isEmpty()
                ? "http://" + dashboard.getHostString() + ":" + dashboard.getPort() + "/"
                : settings.get(Keys.ALERT_LINK);
        long margin = Math.max(120_000, 3 * (event.end() - event.start()));
        return page + "#corpus="
                + URLEncoder.encode(settings.get(Keys.CORPUS), UTF_8).replace("*", "%2A") + "&topic=" + event.topic()
                + "&from=" + (event.start() - margin) + "&to=" + (event.end() + margin) + "&event="
                + URLEncoder.encode(event.id().toString(), UTF_8);
    }
}
