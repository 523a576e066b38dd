package dev.tweetstorm.insights.events;

import dev.tweetstorm.config.Topic;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Spells the figures and names in the sentences of every finding. */
public final class Wording {
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm", Locale.ENGLISH);
    private static final DateTimeFormatter SECOND = DateTimeFormatter.ofPattern("d MMM uuuu, HH:mm:ss", Locale.ENGLISH);

    private Wording() {}

    public static String count(long number, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", number, noun, number == 1 ? "" : "s");
    }

    public static String signed(double mood) {
        return String.format(Locale.ROOT, "%+.2f", mood)
                .replaceFirst("^.0\\.00", "0.00")
                .replace('-', '−');
    }

    /** Sets a topic's name off, as one such as "us" reads as a word of the sentence. */
    public static String name(String topic) {
        return topic.equals(Topic.ALL) ? "the corpus" : "“" + topic + "”";
    }

    public static String moment(long time, ZoneId zone) {
        return (time % 60_000 == 0 ? MOMENT : SECOND)
                .format(Instant.ofEpochMilli(time).atZone(zone));
    }

    /** Joins the first few of some items, and counts the others. */
    public static String list(List<String> items, int most) {
        List<String> shown = new ArrayList<>(items.subList(0, Math.min(most, items.size())));
        if (items.size() > most) {
            shown.add((items.size() - most) + " more");
        }
        return shown.size() < 2
                ? String.join("", shown)
                : String.join(", ", shown.subList(0, shown.size() - 1)) + " and " + shown.get(shown.size() - 1);
    }
}
