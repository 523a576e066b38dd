package dev.tweetstorm.insights.report;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.checked.Interval;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.store.model.OtherCounts;
import dev.tweetstorm.tweets.Sentiment;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Renders the rows of {@code summary}. Columns that no row has a figure for are left out. */
final class SummaryTable {
    private static final Html UNKNOWN = new Html("–");

    private record Column(String head, Predicate<SummaryRow> isKnown, Function<SummaryRow, Html> cell) {}

    private static final List<Column> COLUMNS = List.of(
            new Column("Posts", row -> true, row -> Html.of("%,d", row.posts())),
            new Column("Mood", row -> row.total().posts() > 0, row -> {
                Interval mood = row.estimates().mood();
                return Html.of(
                        "%s <small>%s to %s</small>",
                        Page.mood(mood.value()), Wording.signed(mood.low()), Wording.signed(mood.high()));
            }),
            new Column(
                    "Share of voice",
                    row -> !row.topic().equals(Topic.ALL) && row.shareOfVoice().isPresent(),
                    row -> percent(row.shareOfVoice().orElseThrow())),
            share("Negative", Sentiment.NEGATIVE),
            share("Neutral", Sentiment.NEUTRAL),
            share("Positive", Sentiment.POSITIVE),
            new Column(
                    "Checked",
                    row -> row.estimates().isChecked(),
                    row -> Html.of("%,d", row.estimates().labels())),
            count("Reach", others -> others.reach().followers()),
            count("Likes", others -> others.reach().likes()),
            new Column(
                    "Change in posts",
                    row -> row.postsChange().isPresent(),
                    row -> new Html(String.format(
                                    Locale.ROOT,
                                    "%+,.0f%%",
                                    100 * row.postsChange().orElseThrow())
                            .replace('-', '−'))),
            new Column(
                    "Change in mood",
                    row -> row.moodChange().isPresent(),
                    row -> Html.of(
                            row.isMoodChangeSignificant() ? "<b>%s</b> *" : "%s",
                            Wording.signed(row.moodChange().orElseThrow()))),
            count("Left out", OtherCounts::leftOut));

    private SummaryTable() {}

    private static Column share(String head, Sentiment label) {
        return new Column(head, row -> row.total().posts() > 0, row -> {
            Interval share = row.estimates().share(label);
            return Html.of(
                    "%s <small>%.0f to %.0f</small>", percent(share.value()), 100 * share.low(), 100 * share.high());
        });
    }

    private static Column count(String head, ToLongFunction<OtherCounts> count) {
        return new Column(
                head,
                row -> count.applyAsLong(row.total().others) > 0,
                row -> Html.of("%,d", count.applyAsLong(row.total().others)));
    }

    private static Html percent(double share) {
        return Html.of("%.1f%%", 100 * share);
    }

    static Html of(Summary summary) {
        List<SummaryRow> rows = summary.rows();
        List<Column> columns = COLUMNS.stream()
                .filter(column -> rows.stream().anyMatch(column.isKnown))
                .toList();
        List<String> notes = new ArrayList<>(List.of("The small figures are 95% intervals."));
        notes.addAll(summary.notes());
        if (rows.stream().anyMatch(row -> row.moodChange().isPresent())) {
            notes.add("A change in mood has a * if it is more than chance.");
        }
        if (rows.get(0).total().others.reach().followers() > 0) {
            notes.add("Reach adds up the followers of each post's author.");
        }
        return Html.of(
                "<div class='scroll' tabindex='0'><table id='topics'><thead><tr><th>Topic%s<tbody>%s</table></div><p class='soft'>%s</p>",
                Html.each(columns, column -> Html.of("<th>%s", column.head)),
                Html.each(
                        Stream.concat(rows.stream().skip(1), rows.stream().limit(1)),
                        row -> Html.of(
                                "<tr><th>%s%s",
                                row.topic().equals(Topic.ALL) ? Page.title(Topic.ALL) : row.topic(),
                                Html.each(
                                        columns,
                                        column -> Html.of(
                                                "<td>%s",
                                                column.isKnown.test(row) ? column.cell.apply(row) : UNKNOWN)))),
                String.join(" ", notes));
    }
}
