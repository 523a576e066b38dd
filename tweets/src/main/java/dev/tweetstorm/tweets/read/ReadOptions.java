package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;

/**
 * What the user has said about the input.
 *
 * @param columns the column or field for a role, where the usual names will not do
 * @param keep the other fields to carry through, or {@link #KEEP_ALL}
 * @param required those of them that a table must have
 * @param labelled whether labels are read
 * @param maxRejectedShare the share of rejected records past which reading stops
 */
public record ReadOptions(
        Charset encoding,
        Map<Role, String> columns,
        List<String> keep,
        List<String> required,
        DateOrder dateOrder,
        boolean labelled,
        double maxRejectedShare) {
    public static final List<String> KEEP_ALL = List.of("all");
    public static final ReadOptions DEFAULTS =
            new ReadOptions(UTF_8, Map.of(), List.of(), List.of(), DateOrder.UNKNOWN, false, 0.5);

    /** How to read 01/02/2024. */
    public enum DateOrder {
        UNKNOWN,
        DMY,
        MDY
    }

    public ReadOptions inUtf8() {
        return new ReadOptions(UTF_8, columns, keep, required, dateOrder, labelled, maxRejectedShare);
    }

    public ReadOptions withLabels() {
        return new ReadOptions(encoding, columns, keep, required, dateOrder, true, maxRejectedShare);
    }
}
