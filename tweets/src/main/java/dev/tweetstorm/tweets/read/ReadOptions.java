package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The user's options for reading input.
 *
 * @param columns the column or field for a role, where the usual names will not do. It may be {@link #NO_COLUMN}
 * @param keep the other fields to carry through, or {@link #KEEP_ALL}
 * @param required those of them that the input must have
 * @param labelled whether labels are read
 * @param maxRejectedShare the share of rejected records past which reading stops
 * @param maxExpansion how many times its size a file may unpack to
 */
public record ReadOptions(
        Charset encoding,
        Map<Role, String> columns,
        List<String> keep,
        List<String> required,
        Times times,
        boolean labelled,
        double maxRejectedShare,
        long maxExpansion) {
    public static final List<String> KEEP_ALL = List.of("all");
    public static final String NO_COLUMN = "none";

    public static final ReadOptions DEFAULTS = new ReadOptions(
            UTF_8,
            Map.of(),
            List.of(),
            List.of(),
            new Times(DateOrder.UNKNOWN, Optional.empty(), false),
            false,
            0.5,
            200);

    /** How to read 01/02/2024. */
    public enum DateOrder {
        UNKNOWN,
        DMY,
        MDY
    }

    /** How to read times. {@code zone} replaces a missing or unknown one; {@code required} rejects a post with a bad time. */
    public record Times(DateOrder order, Optional<ZoneId> zone, boolean required) {}

    /** Returns the names of columns or fields that the user gave, and that the input must have. */
    public List<String> named() {
        return Stream.concat(
                        columns.values().stream().filter(name -> !name.equalsIgnoreCase(NO_COLUMN)),
                        required.stream().filter(name -> !KEEP_ALL.contains(name)))
                .toList();
    }

    public ReadOptions inUtf8() {
        return new ReadOptions(UTF_8, columns, keep, required, times, labelled, maxRejectedShare, maxExpansion);
    }

    public ReadOptions withLabels() {
        return new ReadOptions(encoding, columns, keep, required, times, true, maxRejectedShare, maxExpansion);
    }

    /** Makes an unreadable date reject its post, which would otherwise be stored with no date. */
    public ReadOptions requiringDates() {
        Times strict = new Times(times.order, times.zone, true);
        return new ReadOptions(encoding, columns, keep, required, strict, labelled, maxRejectedShare, maxExpansion);
    }
}
