package dev.tweetstorm.tweets.read;

import java.math.BigDecimal;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Knows the ids that a spreadsheet has damaged, as it keeps 15 digits at most. For one table. */
final class DamagedIds {
    private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d{1,3}");
    private static final Pattern ADDRESS = Pattern.compile("/status(?:es)?/(\\d{1,20})\\b");
    private static final int KEPT_DIGITS = 15;
    private static final int LONG_ID = 18;

    private boolean hasSeenWhole;
    private boolean wasZeroed;

    static boolean isRounded(String id) {
        return id.length() > 2
                && !Character.isDigit(id.charAt(1))
                && ROUNDED.matcher(id).matches();
    }

    /** One whole id in some thousands ends in such zeros too, so among whole ones it takes two in a row. The bytes are digits. */
    boolean isZeroed(byte[] bytes, int from, int to) {
        if (to - from < LONG_ID) {
            return false;
        }
        int zeros = 0;
        while (zeros < to - from && bytes[to - 1 - zeros] == '0') {
            zeros++;
        }
        boolean isSuspect = to - from - zeros <= KEPT_DIGITS;
        boolean isDamaged = isSuspect && (wasZeroed || !hasSeenWhole);
        hasSeenWhole |= !isSuspect;
        wasZeroed = isSuspect;
        return isDamaged;
    }

    /** The id in an address, if the damaged one can have been that. */
    static Optional<String> in(String address, String damaged) {
        Matcher id = ADDRESS.matcher(address);
        BigDecimal rounded = new BigDecimal(damaged.replace(',', '.')).stripTrailingZeros();
        return id.find()
                        && new BigDecimal(id.group(1))
                                        .subtract(rounded)
                                        .abs()
                                        .compareTo(rounded.ulp().max(BigDecimal.valueOf(10_000)))
                                <= 0
                ? Optional.of(id.group(1))
                : Optional.empty();
    }
}
