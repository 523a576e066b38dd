package dev.tweetstorm.insights.report;

import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.insights.events.Wording;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;

/** Draws a topic's days as SVG: the mood as a line, above the posts as bars. Its widths are percentages, so its text keeps its size on any page. */
final class DayChart {
    private static final int MOOD_TOP = 14;
    private static final int MOOD_HEIGHT = 110;
    private static final int BARS_BOTTOM = 226;
    private static final int BARS_HEIGHT = 76;
    private static final int MOST_DOTS = 60;
    private static final DateTimeFormatter LABEL = DateTimeFormatter.ofPattern("d MMM uuuu", Locale.ENGLISH);

    private DayChart() {}

    /** All of a report's charts run from the same first day to the same last one. */
    static Html of(NavigableMap<LocalDate, Tally> days, LocalDate first, LocalDate last) {
        long count = ChronoUnit.DAYS.between(first, last) + 1;
        double width = 100.0 / (double) count;
        long most = days.values().stream().mapToLong(Tally::posts).max().orElse(1);
        DoubleSummaryStatistics moods =
                days.values().stream().mapToDouble(Tally::mood).summaryStatistics();
        double top = Math.ceil(5 * Math.max(0.01, moods.getMax())) / 5;
        double bottom = Math.floor(5 * Math.min(-0.01, moods.getMin())) / 5;
        DoubleUnaryOperator y = mood -> MOOD_TOP + MOOD_HEIGHT * (top - mood) / (top - bottom);
        ToDoubleFunction<LocalDate> x = day -> ((double) ChronoUnit.DAYS.between(first, day) + 0.5) * width;
        Html marks = Html.each(days.entrySet(), day -> {
            double middle = x.applyAsDouble(day.getKey());
            double level = y.applyAsDouble(day.getValue().mood());
            // The line has a break where a day has no posts.
            Tally next = days.get(day.getKey().plusDays(1));
            return Html.of(
                    "%s%s%s",
                    bar(day.getValue(), middle, Math.max(0.15, Math.min(8, 0.8 * width)), BARS_HEIGHT / (double) most),
                    next == null
                            ? Html.NONE
                            : Html.of(
                                    "<line class='mood' x1='%.2f%%' y1='%.1f' x2='%.2f%%' y2='%.1f'/>",
                                    middle, level, middle + width, y.applyAsDouble(next.mood())),
                    next != null && count > MOST_DOTS
                            ? Html.NONE
                            : Html.of(
                                    "<circle cx='%.2f%%' cy='%.1f' r='%d'/>",
                                    middle, level, count > MOST_DOTS ? 1 : 3));
        });
        return Html.of(
                "<svg height='248' role='img' aria-label='The mood and the posts of each day'>%s%s%s%s%s</svg>",
                Html.each(
                        List.of(top, 0.0, bottom),
                        mood -> Html.of(
                                "<line x2='100%%' y1='%1$.1f' y2='%1$.1f'/>%2$s",
                                y.applyAsDouble(mood), axis(y.applyAsDouble(mood) + 4, Wording.signed(mood)))),
                axis(
                        BARS_BOTTOM - BARS_HEIGHT + 8,
                        most > 99_999
                                ? String.format(Locale.ROOT, "%,dk", Math.round((double) most / 1_000))
                                : String.format(Locale.ROOT, "%,d", most)),
                axis(BARS_BOTTOM, "posts"),
                marks,
                count == 1
                        ? label(50, "middle", first)
                        : Html.of(
                                "%s%s%s",
                                label(0, "start", first),
                                count > 2
                                        ? label(
                                                x.applyAsDouble(first.plusDays((count - 1) / 2)),
                                                "middle",
                                                first.plusDays((count - 1) / 2))
                                        : Html.NONE,
                                label(100, "end", last)));
    }

    private static Html axis(double y, String text) {
        return Html.of("<text x='-5' y='%.1f' class='end'>%s</text>", y, text);
    }

    private static Html label(double x, String anchor, LocalDate day) {
        return Html.of("<text x='%.2f%%' y='243' class='%s'>%s</text>", x, anchor, LABEL.format(day));
    }

    private static Html bar(Tally tally, double middle, double width, double perPost) {
        return Html.each(
                List.of(
                        Map.entry("positive", tally.posts()),
                        Map.entry("neutral", tally.negative + tally.neutral),
                        Map.entry("negative", tally.negative)),
                part -> Html.of(
                        "<rect class='%s' x='%.2f%%' y='%.1f' width='%.2f%%' height='%.1f'/>",
                        part.getKey(),
                        middle - width / 2,
                        BARS_BOTTOM - perPost * (double) part.getValue(),
                        width,
                        perPost * (double) part.getValue()));
    }
}
