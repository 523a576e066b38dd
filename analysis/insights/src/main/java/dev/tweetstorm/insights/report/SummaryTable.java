package dev.tweetstorm.insights.report;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.insights.summary.Summary;
import dev.tweetstorm.insights.summary.SummaryRow;
import dev.tweetstorm.store.model.OtherCounts;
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
            new Column(
                    "Mood",
                    row -> row.total().posts() > 0,
                    row -> Html.of(
                            "%s <small>± %.2f</small>",
                            Page.mood(row.total().mood()), row.total().margin())),
            new Column(
                    "Share of voice",
                    row -> !row.topic().equals(Topic.ALL) && row.shareOfVoice().isPresent(),
                    row -> percent(row.shareOfVoice().orElseThrow())),
            share("Negative", tally -> tally.negative),
            share("Neutral", tally -> tally.neutral),
            share("Positive", tally -> tally.positive),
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

    private static Column share(String head, ToLongFunction<Tally> count) {
        return new Column(
                head,
                row -> row.total().posts() > 0,
                row -> percent((double) count.applyAsLong(row.total())
                        / (double) row.total().posts()));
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
        List<String> notes = new ArrayList<>(summary.notes());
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
