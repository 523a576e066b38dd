package dev.tweetstorm.tweets.read;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.read.ReadOptions.DateOrder;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads times as networks, scrapers and spreadsheets spell them. One without a zone is UTC, unless another is given. Only one thread may use it. */
public final class Dates {
    private static final String TIME =
            "(?<h>\\d{1,2})[:.](?<min>\\d\\d)(?:[:.](?<s>\\d\\d)(?:[.,](?<f>\\d{1,9}))?)?(?:[ \\u202f]?(?<half>[ap])m)?";
    private static final String ZONE =
            " ?(?<zone>(?:utc|gmt)?[+-]\\d{1,2}(?::?\\d\\d)?|[a-z]{1,5}|[a-z]+/[\\w/+-]+|[a-z][a-z. ]{1,30} time)";
    private static final String REST = "(?:(?:t|,? +(?:at |· |- |@ )?)" + TIME + "(?:" + ZONE + ")?)?";
    private static final String WEEKDAY = "(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final String MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";
    private static final Pattern YEAR_LAST =
            pattern("(?<m>\\d{1,2})(?<sep>[-/.])(?<d>\\d{1,2})[-/.](?<y>\\d{4}|\\d\\d)" + REST);
    private static final List<Pattern> SPELLINGS = List.of(
            pattern("(?<y>\\d{4})[-/.](?<m>\\d{1,2})[-/.](?<d>\\d{1,2})" + REST),
            pattern(WEEKDAY + "(?<m>[a-z]{3}) +(?<d>\\d{1,2}) " + TIME + "(?:" + ZONE + ")? (?<y>\\d{4})"),
            pattern(WEEKDAY + "(?<d>\\d{1,2})(?:st|nd|rd|th|\\.)?[- ](?<m>[a-z]{3})[a-z]*\\.?,?[- ](?<y>\\d{4}|\\d\\d)"
                    + REST),
            pattern(WEEKDAY + "(?<m>[a-z]{3})[a-z]*\\.? (?<d>\\d{1,2})(?:st|nd|rd|th)?,? (?<y>\\d{4})" + REST),
            pattern(TIME + " [-·] " + "(?<d>\\d{1,2}) (?<m>[a-z]{3})[a-z]*\\.? (?<y>\\d{4})(?:" + ZONE + ")?"),
            pattern("(?<y>(?:19|20)\\d\\d)(?<m>\\d\\d)(?<d>\\d\\d)" + REST),
            YEAR_LAST);
    private static final Pattern EPOCH = Pattern.compile("(\\d{9,19})(\\.\\d+)?");
    /** A spreadsheet's count of days, in the years 1982 to 2091. */
    private static final Pattern SERIAL = Pattern.compile("[3-6]\\d{4}(?:[.,]\\d+)?");

    private static final int SERIAL_OF_1970 = 25_569;
    private static final Map<String, Integer> ZONE_HOURS = Map.ofEntries(
            Map.entry("Z", 0),
            Map.entry("UTC", 0),
            Map.entry("GMT", 0),
            Map.entry("CET", 1),
            Map.entry("CEST", 2),
            Map.entry("EDT", -4),
            Map.entry("EST", -5),
            Map.entry("CDT", -5),
            Map.entry("CST", -6),
            Map.entry("MDT", -6),
            Map.entry("MST", -7),
            Map.entry("PDT", -7),
            Map.entry("PST", -8));

    /** The places in which the abbreviation of an American zone means another zone. */
    private static final Map<String, List<String>> OTHER_MEANINGS = Map.of(
            "CST", List.of("Asia/Shanghai", "Australia/Darwin", "America/Havana"),
            "CDT", List.of("Asia/Shanghai", "Australia/Darwin", "America/Havana"),
            "EST", List.of("Australia/Brisbane"),
            "EDT", List.of("Australia/Brisbane"),
            "MST", List.of("Asia/Kuala_Lumpur"),
            "PST", List.of("Asia/Manila", "Asia/Karachi"));

    /** Years past 9999 have no spelling that AsterixDB reads. */
    private static final long LATEST = Instant.parse("9999-01-01T00:00:00Z").toEpochMilli();

    private static final Pattern NAME_OF_A_TIME =
            Pattern.compile(".*(date|time|created|posted|published|epoch).*|ts|when");
    private static final Pattern RECENT_NUMBER =
            Pattern.compile("1\\d{9}(\\d{3}){0,3}(\\.\\d+)?|4\\d{4}([.,]\\d+)?|20\\d\\d[01]\\d[0-3]\\d");

    /** How much a spelling says, from least to most. */
    enum Precision {
        DAY,
        /** It has a time of day and no zone. */
        LOCAL,
        ZONED
    }

    private Precision precision = Precision.DAY;
    private final DateOrder order;
    private final @Nullable ZoneId zone;

    /** The ambiguous abbreviations that are read as {@link #zone}. */
    private final Set<String> namesOfZone = new HashSet<>();

    private final List<Matcher> matchers =
            SPELLINGS.stream().map(each -> each.matcher("")).collect(Collectors.toCollection(ArrayList::new));

    public Dates(DateOrder order) {
        this(order, null);
    }

    /** Uses this zone for times whose own zone is missing, unknown, or an abbreviation that is local to this zone. */
    public Dates(DateOrder order, @Nullable ZoneId zone) {
        this.zone = zone;
        this.order = order;
        OTHER_MEANINGS.forEach((name, places) -> {
            if (zone != null && places.stream().anyMatch(place -> keepsTimeOf(zone, ZoneId.of(place)))) {
                namesOfZone.add(name);
            }
        });
    }

    /** Returns whether a zone has that place's time. Within America an equal offset is not enough, as New York has Havana's. */
    private static boolean keepsTimeOf(ZoneId zone, ZoneId place) {
        Instant now = Instant.now();
        ZoneOffset offset = place.getRules().getStandardOffset(now);
        return zone.equals(place)
                || (offset.getTotalSeconds() > 0
                        && offset.equals(zone.getRules().getStandardOffset(now)));
    }

    /** Parses a zone's name in any letter case. */
    public static ZoneId zone(String name) {
        return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                .filter(name::equalsIgnoreCase)
                .findAny()
                .orElse(name));
    }

    /** Returns whether the text is spelled as a date, even if that is not enough to read it. A number is not. */
    static boolean looksLikeOne(String text) {
        return text.length() <= 64
                && !StringUtils.isNumeric(text)
                && !text.matches("\\d\\.\\d\\d?\\.\\d+")
                && SPELLINGS.stream().anyMatch(each -> each.matcher(text).matches());
    }

    /** Returns whether a cell of this column is a date. A number is one only if the column is named like a time. */
    static boolean isDate(String name, String value) {
        return looksLikeOne(value)
                || (RECENT_NUMBER.matcher(value).matches()
                        && NAME_OF_A_TIME.matcher(Role.normal(name)).matches());
    }

    /** Returns the precision of the time that was read last. */
    Precision precision() {
        return precision;
    }

    private static Pattern pattern(String regex) {
        return Pattern.compile(regex, Pattern.CASE_INSENSITIVE);
    }

    /** @throws DateTimeException with a message for the user */
    public long millis(String text) {
        if (text.length() > 64) {
            throw unreadable(text.substring(0, 64));
        }
        for (int i = 0; i < matchers.size(); i++) {
            if (matchers.get(i).reset(text).matches()) {
                Collections.swap(matchers, 0, i);
                return millis(text, matchers.get(0));
            }
        }
        if (SERIAL.matcher(text).matches()) {
            precision = StringUtils.isNumeric(text) ? Precision.DAY : Precision.LOCAL;
            long seconds = Math.round((Double.parseDouble(text.replace(',', '.')) - SERIAL_OF_1970) * 86_400);
            LocalDateTime time = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
            return time.atZone(zoneOf(null, text)).toEpochSecond() * 1000;
        }
        Matcher epoch = EPOCH.matcher(text);
        if (!epoch.matches()) {
            throw unreadable(text);
        }
        // The number is in seconds, or milli-, micro- or nanoseconds, whose ranges do not overlap between 1973 and
        // 5138.
        precision = Precision.ZONED;
        int digits = epoch.group(1).length();
        return new BigDecimal(text)
                .movePointLeft(digits <= 11 ? -3 : (digits - 12) / 3 * 3)
                .longValue();
    }

    private long millis(String text, Matcher date) {
        String name = date.group("m").toLowerCase(Locale.ROOT);
        int month = Character.isDigit(name.charAt(0))
                ? number(name)
                : MONTHS.indexOf(name) % 3 == 0 ? MONTHS.indexOf(name) / 3 + 1 : 0;
        int day = number(date.group("d"));
        boolean swap = date.pattern().equals(YEAR_LAST) && isDayFirst(text, month, day, date.group("sep"));
        int year = number(date.group("y")) + (date.group("y").length() == 2 ? 2000 : 0);
        String named = date.group("zone");
        String hours = date.group("h");
        precision = hours == null ? Precision.DAY : named == null ? Precision.LOCAL : Precision.ZONED;
        ZoneId place = zoneOf(named, text);
        int hour = number(hours);
        if (date.group("half") != null) {
            hour = hour % 12 + (date.group("half").equalsIgnoreCase("p") ? 12 : 0);
        }
        int fraction = date.group("f") == null ? 0 : number((date.group("f") + "00").substring(0, 3));
        try {
            LocalDateTime time = LocalDate.of(year, swap ? day : month, swap ? month : day)
                    .atTime(hour, number(date.group("min")), number(date.group("s")));
            long millis = time.atZone(place).toEpochSecond() * 1000 + fraction;
            if (year > 1 && millis < LATEST) {
                return millis;
            }
        } catch (DateTimeException e) {
            throw new DateTimeException("cannot read the date " + Excerpt.of(text), e);
        }
        throw unreadable(text);
    }

    private boolean isDayFirst(String text, int first, int second, String separator) {
        if (order != DateOrder.UNKNOWN) {
            return order == DateOrder.DMY;
        }
        if (first > 12 || separator.equals(".")) {
            return true;
        }
        if (second > 12 || first == second) {
            return false;
        }
        throw new Ambiguous("the date " + Excerpt.of(text)
                + " could have the day or the month first, so give --date-order dmy or mdy");
    }

    private ZoneId zoneOf(@Nullable String named, String text) {
        if (named == null) {
            return requireNonNullElse(zone, ZoneOffset.UTC);
        }
        String name = named.toUpperCase(Locale.ROOT);
        if (zone != null && namesOfZone.contains(name)) {
            return zone;
        }
        Integer hours = ZONE_HOURS.get(name);
        try {
            return hours != null
                    ? ZoneOffset.ofHours(hours)
                    : name.contains("/")
                            ? ZoneId.of(named)
                            : ZoneOffset.of(
                                    name.startsWith("UTC") || name.startsWith("GMT") ? name.substring(3) : name);
        } catch (DateTimeException unknown) {
            if (zone != null && name.chars().noneMatch(Character::isDigit)) {
                return zone;
            }
            throw new Ambiguous("the time zone of " + Excerpt.of(text)
                    + " is not known, so give --zone, such as --zone Asia/Bangkok");
        }
    }

    /** A date that a flag would make readable. */
    static final class Ambiguous extends DateTimeException {
        Ambiguous(String message) {
            super(message);
        }
    }

    private static int number(@Nullable String digits) {
        return digits == null ? 0 : Integer.parseInt(digits);
    }

    private static DateTimeException unreadable(String text) {
        return new DateTimeException("cannot read the date " + Excerpt.of(text));
    }
}
