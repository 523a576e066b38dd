package dev.tweetstorm.insights.report;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.summary.ThemeTable;
import java.util.List;

/** Renders one annotation's labels by topic and by day. */
final class ThemeSection {
    private ThemeSection() {}

    static Html of(ThemeTable table) {
        return table.labels().isEmpty()
                ? Html.NONE
                : Html.of(
                        "<section class='themes'><h2>%s</h2><p class='soft'>%s</p>%s%s</section>",
                        table.title(),
                        table.caption(),
                        table("Topic", table.labels(), table.byTopic()),
                        table("Day", table.labels(), table.byDay()));
    }

    private static Html table(String head, List<String> labels, List<ThemeTable.Row> rows) {
        return rows.isEmpty()
                ? Html.NONE
                : Html.of(
                        "<div class='scroll' tabindex='0'><table><thead><tr><th>%s<th>Posts%s<tbody>%s</table></div>",
                        head,
                        Html.each(labels, label -> Html.of("<th><bdi>%s</bdi>", label)),
                        Html.each(
                                rows,
                                row -> Html.of(
                                        "<tr><th>%s<td>%,d%s",
                                        row.name().equals(Topic.ALL) ? Page.title(Topic.ALL) : row.name(),
                                        row.posts(),
                                        Html.each(row.shares(), share -> Html.of("<td>%.0f%%", 100 * share)))));
    }
}
