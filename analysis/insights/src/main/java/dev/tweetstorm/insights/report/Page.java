package dev.tweetstorm.insights.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.why.Reasons;
import dev.tweetstorm.store.Posts;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.io.StringReader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Renders the findings as one self-contained HTML page with no script. */
public record Page(Findings findings) {
    private static final DateTimeFormatter DAY = DateTimeFormatter.ofPattern("d MMMM uuuu", Locale.ENGLISH);

    public String html() throws IOException {
        return Html.of(
                        """
                <!doctype html>
                <html lang="en">
                <meta charset="utf-8">
                <meta name="viewport" content="width=device-width, initial-scale=1">
                <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
                <title>Sentiment report: %1$s</title>
                <style>%2$s</style>
                <h1>Sentiment report: %1$s</h1>
                <p class="soft">%3$s The mood is the mean score, from −1 if all posts are surely negative to +1 if all are surely positive.</p>
                <section id="headline"><p class="lead">%4$s</p>%5$s</section>
                <h2>Topics compared</h2>
                %6$s
                %7$s
                        %12$s
                        %8$s
                %9$s
                %10$s
                <h2>How far to trust this</h2>
                %11$s
                </html>
                """,
                        requireNonNullElse(
                                findings.topic(),
                                findings.question().figures().corpus().id()),
                        new Html(resource("report.css")),
                        scope(),
                        findings.headline(),
                        findings.worstDay().map(this::reasons).orElse(Html.NONE),
                        SummaryTable.of(findings.summary()),
                        findings.topic() == null ? topics() : ownTopic(findings.topic()),
                        events(),
                        days(),
                        authors(),
                        trust(),
                        Html.each(findings.themes(), ThemeSection::of))
                .markup();
    }

    private ZoneId zone() {
        return findings.question().zone();
    }

    private Html scope() {
        Summary.Question asked = findings.question();
        Summary.Question main = asked.withoutStrays();
        String query = asked.figures().query();
        return Html.of(
                "This covers %s of corpus %s%s%s. Days and times are in %s.",
                Wording.count(findings.summary().rows().get(0).posts(), "post"),
                asked.figures().corpus().id(),
                query == null ? Html.NONE : Html.of(" that match <code>%s</code>", query),
                asked.dates().isEmpty()
                        ? ""
                        : ", from " + bound(main.from(), main.from() == asked.from()) + " to "
                                + bound(main.to() - (main.to() == asked.to() ? 0 : 1), main.to() == asked.to()),
                zone());
    }

    /** An end that the user gave is shown to the minute. */
    private String bound(long time, boolean isGiven) {
        return isGiven
                ? Wording.moment(time, zone())
                : DAY.format(Instant.ofEpochMilli(time).atZone(zone()));
    }

    private Html topics() {
        List<Topic> topics = findings.question().figures().corpus().topics();
        Stream<Html> rows = findings.summary().rows().stream()
                .skip(topics.isEmpty() ? 0 : 1)
                .map(row -> Html.of(
                        "<dt>%s %s<dd>%s",
                        title(row.topic()),
                        Html.each(
                                topics.stream().filter(topic -> topic.name().equals(row.topic())),
                                topic -> Html.of(
                                        "<code>%s</code>",
                                        Utf8.shortened(topic.parsed().toString(), 300))),
                        Optional.ofNullable(findings.complaints().get(row.topic()))
                                .filter(reasons -> !reasons.terms().isEmpty())
                                .map(reasons -> "What sets its negative posts apart: " + reasons.names(6) + ".")
                                .orElse("")));
        return Html.of("<dl id='complaints'>%s</dl>", Html.each(rows, row -> row));
    }

    private Html ownTopic(String topic) {
        Findings.TopPosts top = findings.topPosts();
        return Html.of(
                "<h2>Complaints</h2>%s<h2>Praise</h2>%s<h2>Posts of most reach</h2>%s",
                side(findings.complaints().get(topic)),
                side(findings.praise().get(topic)),
                top.posts().isEmpty()
                        ? new Html("<p>These posts do not say how many followers, likes or reposts they have.</p>")
                        : Html.each(
                                top.posts(),
                                post -> quote(
                                        post,
                                        Wording.count(post.ranking(), StringUtils.chop(top.order().column)) + ", "
                                                + post.sentiment() + ", ")));
    }

    private Html side(@Nullable Reasons reasons) {
        Reasons known = requireNonNull(reasons);
        return Html.of(
                "%s%s",
                known.terms().isEmpty()
                        ? Html.of("<p>No words set the %,d %s apart.</p>", known.posts(), known.subject())
                        : Html.NONE,
                reasons(known));
    }

    static Html mood(double mood) {
        return Html.of("<b class='%s'>%s</b>", mood < 0 ? "negative" : "positive", Wording.signed(mood));
    }

    private Html events() {
        if (findings.question().dates().isEmpty()) {
            return Html.NONE;
        }
        Html count = findings.events().isEmpty()
                ? new Html(
                        "<p>No event was found. Finding one takes a move of mood or volume that is more than usual, and enough posts before it to show what is usual.</p>")
                : findings.allEvents() > findings.events().size()
                        ? Html.of(
                                "<p>These are the first %d of %,d events, with falls in mood first.</p>",
                                findings.events().size(), findings.allEvents())
                        : Html.NONE;
        return Html.of(
                "<h2>What happened</h2>%s%s",
                count, Html.each(findings.events(), each -> event(each.event(), each.reasons())));
    }

    private Html event(Event event, Reasons reasons) {
        return Html.of(
                "<section class='event %s'><h3>%s: %s</h3><p class='soft'>%s to %s; %s.%s</p>%s</section>",
                event.kind().word(),
                title(event.topic()),
                event.summary(),
                Wording.moment(event.start(), zone()),
                Wording.moment(event.end(), zone()),
                Wording.count(event.posts(), "labelled post"),
                event.exceeds(findings.question().from(), findings.question().to())
                        ? " A part of it lies outside this report's time, and is in these figures."
                        : "",
                event.kind() == Event.Kind.SILENCE
                        ? Html.NONE
                        : reasons(reasons, event.kind().isOfMood() ? "Its" : "These"));
    }

    private Html reasons(Reasons reasons) {
        return reasons(reasons, "The");
    }

    private Html reasons(Reasons reasons, String article) {
        Html notes = Html.each(reasons.notes(), note -> Html.of("<p>%s</p>", note));
        return reasons.terms().isEmpty()
                ? notes
                : Html.of(
                        "<div class='why'><table><caption>%s %,d %s, against %s</caption><thead><tr><th>Term<th>Posts<th>Here<th>Others<tbody>%s</table><div>%s</div></div>%s",
                        article,
                        reasons.posts(),
                        reasons.subject(),
                        reasons.baseline(),
                        Html.each(
                                reasons.terms(),
                                term -> Html.of(
                                        "<tr><th><bdi>%s</bdi><td>%,d<td>%.1f%%<td>%.1f%%",
                                        term.term(), term.count(), 100 * term.rate(), 100 * term.usualRate())),
                        Html.each(reasons.examples(3), post -> quote(post, "")),
                        notes);
    }

    private Html quote(Posts.Post post, String figures) {
        String when =
                post.undated() ? "no date" : Wording.moment(post.time() - Math.floorMod(post.time(), 60_000), zone());
        return Html.of(
                "<blockquote><p>%s</p><small>%s%s%s%s</small></blockquote>",
                Utf8.shortened(post.text(), 600),
                post.author() == null ? Html.NONE : Html.of("<bdi>%s</bdi>, ", Utf8.shortened(post.author(), 100)),
                figures + (post.checked() == null ? "" : "checked as " + post.checked() + ", "),
                post.url() == null ? when : Html.of("<a href=\"%s\" rel='noreferrer'>%s</a>", post.url(), when),
                post.identical() == 1
                        ? Html.NONE
                        : Html.of(
                                ", one of %s%,d with this text",
                                post.identicalAtLeast() ? "at least " : "", post.identical()));
    }

    private Html days() {
        NavigableMap<LocalDate, Tally> all = findings.days().get(Topic.ALL);
        Summary.Question asked = findings.question();
        Summary.Question charted = asked.withoutStrays();
        return all == null
                ? Html.NONE
                : Html.of(
                        "<h2>Day by day</h2><p class='soft'>These figures are the model's own. The line is the mood. The bars are, from the bottom, the <i class='negative'></i> negative,"
                                + " <i class='neutral'></i> neutral and <i class='positive'></i> positive posts. %s</p>%s",
                        asked.dates()
                                .straysNote(asked.from(), asked.to(), charted.from(), charted.to())
                                .orElse(""),
                        Html.each(
                                findings.shownDays().entrySet(),
                                each -> Html.of(
                                        "<section class='days'><h3>%s</h3>%s<div class='scroll' tabindex='0'><table data-topic='%s'><thead><tr><th>Day<th>Labelled<th>Negative<th>Neutral<th>Positive<th>Mood<tbody>%s</table></div></section>",
                                        title(each.getKey()),
                                        DayChart.of(each.getValue(), all.firstKey(), all.lastKey()),
                                        each.getKey(),
                                        Html.each(
                                                each.getValue().entrySet(),
                                                day -> row(day.getKey(), day.getValue())))));
    }

    private static Html row(LocalDate day, Tally tally) {
        return Html.of(
                "<tr><th>%s<td>%,d<td>%,d<td>%,d<td>%,d<td>%s <small>± %.2f</small>",
                day, tally.posts(), tally.negative, tally.neutral, tally.positive, mood(tally.mood()), tally.margin());
    }

    private Html authors() {
        return findings.authors().isEmpty()
                ? Html.NONE
                : Html.of(
                        "<h2>Most active authors</h2><table id='authors'><thead><tr><th>Author<th>Posts<th>Mood<tbody>%s</table>",
                        Html.each(
                                findings.authors(),
                                author -> Html.of(
                                        "<tr><th><bdi>%s</bdi><td>%,d<td>%s",
                                        Utf8.shortened(author.name(), 100), author.posts(), mood(author.mood()))));
    }

    private Html trust() throws IOException {
        Properties measured = new Properties();
        measured.load(new StringReader(resource("accuracy.properties")));
        return Html.of(
                "%s%s<p>Labels err most on sarcasm, jargon and news of bad events, so trust differences between topics and days more than any one level or post."
                        + " The ± figures are 95%% margins for chance, and only the intervals of the first table allow for the model's error. Events, reasons and the daily figures are the model's. A term shows what was said, which need not be the cause.</p>",
                Html.each(
                        findings.summary().models(),
                        model -> Html.of(
                                "<p>Labelled by the model <b>%s</b>. %s</p>",
                                model,
                                findings.question()
                                        .sample()
                                        .accuracyOf(model)
                                        .map(Page::accuracy)
                                        .orElse(
                                                measured.getProperty(
                                                        model,
                                                        "Its accuracy is not known here; tweetstorm evaluate measures it on posts that have labels.")))),
                findings.summary().rows().stream()
                                .anyMatch(row -> row.total().others.targeted() > 0)
                        ? new Html(
                                "<p>A post that names a topic counts there with its sentiment towards that topic, which can differ from its tone as a whole.</p>")
                        : Html.NONE);
    }

    private static String accuracy(RandomSample.Accuracy accuracy) {
        return String.format(
                Locale.ROOT,
                "On %,d random posts of this corpus, its label was that of people for %.0f%% (%.0f to %.0f%%).",
                accuracy.labels(),
                100 * accuracy.share().value(),
                100 * accuracy.share().low(),
                100 * accuracy.share().high());
    }

    private static String resource(String name) throws IOException {
        return IOUtils.toString(requireNonNull(Page.class.getResource(name)), UTF_8);
    }

    static String title(String topic) {
        return topic.equals(Topic.ALL) ? "All posts" : Wording.name(topic);
    }
}
