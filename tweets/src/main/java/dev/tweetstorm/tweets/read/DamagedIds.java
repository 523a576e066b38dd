package dev.tweetstorm.tweets.read;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Detects the ids in one table that a spreadsheet has damaged, as it keeps 15 digits at most. */
final class DamagedIds {
    private static final Pattern ROUNDED = Pattern.compile("\\d(?:[.,]\\d+)?[eE]\\+?\\d{1,3}");
    private static final Pattern ADDRESS = Pattern.compile("/status(?:es)?/(\\d{1,20})\\b");
    private static final int KEPT_DIGITS = 15;
    static final int LONG_ID = 18;

    /** This many different posts in a row do not have ids that end in zeros by chance. */
    private static final int SURE_RUN = 3;

    private final Set<String> zeroedAhead = new HashSet<>();
    private final Set<String> zeroedInARow = new HashSet<>();
    private int wholeAhead;

    /** Removes the quotes with which a tool keeps a spreadsheet from rounding an id, as in "123", ="123" and '123. */
    static String unquoted(String id) {
        String bare = StringUtils.strip(id, "=\"'");
        return bare.length() < id.length() && StringUtils.isNumeric(bare) ? bare : id;
    }

    static boolean isRounded(String id) {
        return id.length() > 2
                && !Character.isDigit(id.charAt(1))
                && ROUNDED.matcher(id).matches();
    }

    /** Returns whether it is a long number with zeros where a spreadsheet drops digits. One whole id in some thousands has those too. */
    static boolean endsInZeros(String digits) {
        return digits.length() >= LONG_ID
                && digits.endsWith("000")
                && StringUtils.stripEnd(digits, "0").length() <= KEPT_DIGITS;
    }

    /** Samples one of the long ids at the start of the table, before any is judged. */
    void look(String digits, String text) {
        if (endsInZeros(digits)) {
            zeroedAhead.add(digits + text);
        } else {
            wholeAhead++;
        }
    }

    void passWhole() {
        if (!zeroedInARow.isEmpty()) {
            zeroedInARow.clear();
        }
    }

    /** Judges the next long id by its neighbours, as a spreadsheet rounds a whole column or a whole part of a table. */
    boolean isZeroed(String digits, String text) {
        if (!endsInZeros(digits)) {
            passWhole();
            return false;
        }
        if (zeroedInARow.size() < SURE_RUN) {
            zeroedInARow.add(digits + text);
        }
        return zeroedInARow.size() == SURE_RUN || zeroedAhead.size() > Math.max(1, wholeAhead);
    }

    /** Returns the id in a post's URL, if the damaged id can be a rounding of it. */
    static Optional<String> in(String address, String damaged) {
        Matcher id = ADDRESS.matcher(address);
        BigDecimal rounded = new BigDecimal(damaged.replace(',', '.')).stripTrailingZeros();
        BigDecimal tolerance = rounded.ulp().max(BigDecimal.valueOf(10_000));
        return Optional.ofNullable(id.find() ? id.group(1) : null)
                .filter(whole -> new BigDecimal(whole).subtract(rounded).abs().compareTo(tolerance) <= 0);
    }
}
