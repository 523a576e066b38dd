package dev.tweetstorm.config;

import dev.tweetstorm.tweets.read.Dates;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.time.DateTimeException;
import java.time.InstantSource;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Reads a time that a user has typed: a date in any spelling, a unit of the calendar such as "last week", or an age such as 7d. */
public record TypedTimes(ReadOptions.DateOrder order, ZoneId zone, InstantSource clock) {
    private static final Pattern CALENDAR = Pattern.compile("(this|last)[ -](week|month|year)");
    private static final Pattern AGE = Pattern.compile(
            "(?:last |-)?(\\d{1,4}) ?(s|min|h|d|w|(?:second|minute|hour|day|week|month|year)s?)(?: ago)?");

    /** @throws DateTimeException with a message for the user */
    public long millis(String time) {
        String typed = StringUtils.normalizeSpace(time).toLowerCase(Locale.ROOT);
        ZonedDateTime now = clock.instant().atZone(zone);
        Matcher calendar = CALENDAR.matcher(typed);
        Matcher age = AGE.matcher(typed);
        if (typed.equals("now")) {
            return clock.millis();
        }
        if (typed.matches("today|yesterday")) {
            return startOf(CalendarUnit.DAY, now, typed.equals("yesterday"));
        }
        if (calendar.matches()) {
            return startOf(
                    CalendarUnit.valueOf(calendar.group(2).toUpperCase(Locale.ROOT)),
                    now,
                    calendar.group(1).equals("last"));
        }
        if (age.matches()) {
            ChronoUnit unit = Stream.of(
                            ChronoUnit.SECONDS,
                            ChronoUnit.MINUTES,
                            ChronoUnit.HOURS,
                            ChronoUnit.DAYS,
                            ChronoUnit.WEEKS,
                            ChronoUnit.MONTHS,
                            ChronoUnit.YEARS)
                    .filter(each -> each.name().toLowerCase(Locale.ROOT).startsWith(age.group(2)))
                    .findFirst()
                    .orElseThrow();
            return now.minus(Integer.parseInt(age.group(1)), unit).toInstant().toEpochMilli();
        }
        if (typed.matches("\\d+ ?m")) {
            throw new DateTimeException("m could mean minutes or months, so write " + StringUtils.chop(typed)
                    + "min or " + StringUtils.chop(typed) + "months");
        }
        return new Dates(order, zone)
                .millis(typed.replaceFirst("^(\\d{4})$", "$1-01")
                        .replaceFirst("^(\\d{4}-\\d\\d?)$", "$1-01")
                        .replaceFirst("(?<= )(\\d\\d?) ?([ap]m)$", "$1:00$2"));
    }

    private long startOf(CalendarUnit unit, ZonedDateTime now, boolean previous) {
        return unit.start(now.toLocalDate(), previous ? -1 : 0)
                .atStartOfDay(zone)
                .toInstant()
                .toEpochMilli();
    }
}
