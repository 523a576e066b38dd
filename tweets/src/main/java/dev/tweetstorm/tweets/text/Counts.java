package dev.tweetstorm.tweets.text;

import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** Reads counts as sites show them and spreadsheets save them, such as 1,204, 12.0 and 3.4K. */
public final class Counts {
    private static final Pattern GROUPED = Pattern.compile("[1-9]\\d{0,2}([.,'\\h])\\d{3}(?:\\1\\d{3}){0,2}");
    private static final Pattern SCALED = Pattern.compile("(?i)(\\d{1,12}(?:[.,]\\d{1,6})?)\\h?([kmb]?)");

    private Counts() {}

    /** Returns a count in plain digits, or nothing if the text is not one. */
    public static String read(String text) {
        if (text.length() <= 12
                && !text.startsWith("0")
                && !text.isEmpty()
                && StringUtils.containsOnly(text, "0123456789")) {
            return text;
        }
        if (GROUPED.matcher(text).matches()) {
            return text.replaceAll("\\D", "");
        }
        Matcher parts = SCALED.matcher(text);
        if (!parts.matches()) {
            return "";
        }
        BigDecimal count = new BigDecimal(parts.group(1).replace(',', '.'))
                .movePointRight(
                        parts.group(2).isEmpty()
                                ? 0
                                : 3 + 3 * "kmb".indexOf(parts.group(2).toLowerCase(Locale.ROOT)))
                .stripTrailingZeros();
        return count.scale() > 0 || count.precision() - count.scale() > 12 ? "" : count.toPlainString();
    }
}
