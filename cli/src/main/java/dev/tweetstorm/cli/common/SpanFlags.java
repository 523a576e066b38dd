package dev.tweetstorm.cli.common;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.TypedTimes;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.Dates;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that name a span of time. Times are in milliseconds since the epoch. */
public final class SpanFlags {
    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "From this time on, such as 2015-02-22, '22 Feb 2015 8:00pm', 'last week' or 7d.")
    @Nullable
    String from;

    @Option(names = "--to", paramLabel = "TIME", description = "Before this time.")
    @Nullable
    String to;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description =
                    "Of the times and days that are read and shown, such as Europe/Oslo or -08:00 (default: UTC).")
    @Nullable
    String zone;

    @Option(names = "--date-order", paramLabel = "dmy|mdy", description = "How to read a date such as 01/02/2024.")
    @Nullable
    String dateOrder;

    /** An open end is the first or the last time that a post can have. */
    public record Times(long from, long to, ZoneId zone) {}

    public boolean isGiven() {
        return from != null || to != null;
    }

    public Times times(Settings settings) {
        Times times;
        try {
            ZoneId place = givenZone().orElse(ZoneId.of("UTC"));
            times = new Times(
                    from == null ? TimeSpans.FIRST_TIME : millis(from, place, settings),
                    to == null ? TimeSpans.LAST_TIME : millis(to, place, settings),
                    place);
        } catch (DateTimeException e) {
            throw new UsageException(
                    e.getMessage()
                            + "; --from and --to take a time such as 2015-02-22 08:00, yesterday, last week or 7d, and --zone a name such as America/Chicago");
        }
        if (times.from >= times.to) {
            throw new UsageException(
                    "--to must be later than --from, and is not included; for one day, give the next day as --to");
        }
        return times;
    }

    private static long millis(String time, ZoneId zone, Settings settings) {
        return new TypedTimes(settings.get(Keys.DATE_ORDER), zone, InstantSource.system()).millis(time);
    }

    /** Returns the zone in which to show times, if one is given. */
    public Optional<ZoneId> givenZone() {
        return Optional.ofNullable(zone).map(Dates::zone);
    }
}
