package dev.tweetstorm.tweets;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;

/** A set of language codes. Each matches its regions too, as en matches en-GB, in any letter case. */
public final class Languages {
    /** The tags that mean that the language was not determined. */
    private static final Set<String> UNDETERMINED =
            Set.of("", "un", "und", "nan", "unknown", "none", "null", "na", "n/a");

    /** Twitter's and ISO's codes for a post in several languages, or with only mentions, tags, links or emoji. */
    private static final Set<String> NO_ONE_LANGUAGE = Set.of("zxx", "mul", "art", "qam", "qct", "qht", "qme", "qst");

    /** The names take a while to load, and most inputs never need them. */
    private static final class Names {
        /** Libraries have three-letter codes of their own for some languages. */
        static final Map<String, String> CODES = new HashMap<>(Map.of(
                "chi", "zh", "cze", "cs", "dut", "nl", "fre", "fr", "ger", "de", "gre", "el", "ice", "is", "per", "fa",
                "rum", "ro"));

        static {
            for (String code : Locale.getISOLanguages()) {
                Locale language = Locale.forLanguageTag(code);
                CODES.put(language.getISO3Language(), language.getLanguage());
                CODES.put(language.getDisplayLanguage(Locale.ENGLISH).toLowerCase(Locale.ROOT), language.getLanguage());
            }
        }
    }

    private final List<String> codes;

    public Languages(List<String> codes) {
        this.codes = codes.stream().map(Languages::asPrefix).toList();
    }

    private static String asPrefix(String tag) {
        return tag.toLowerCase(Locale.ROOT).replace('_', '-') + "-";
    }

    /** Returns a tag's language without its region, by its shortest code, in lower case. Twitter still writes Hebrew and Indonesian by their old codes. */
    public static String codeOf(String tag) {
        String code = StringUtils.substringBefore(asPrefix(tag.strip()), '-');
        return switch (code) {
            case "in" -> "id";
            case "iw" -> "he";
            default ->
                code.length() < 3 || UNDETERMINED.contains(code) || NO_ONE_LANGUAGE.contains(code)
                        ? code
                        : Names.CODES.getOrDefault(code, code);
        };
    }

    /** Returns the code of a language that is given by its English name, such as "Chinese (Simplified)", and any other tag as it is. */
    public static String codeIfName(String tag) {
        String name = StringUtils.substringBefore(tag, ' ');
        return name.length() > 3 && StringUtils.isAlpha(name)
                ? Names.CODES.getOrDefault(name.toLowerCase(Locale.ROOT), tag)
                : tag;
    }

    public static boolean isUndetermined(String tag) {
        return UNDETERMINED.contains(codeOf(tag));
    }

    /** Returns whether a model of these languages (of any, if empty) may score a post. Only a tag that clearly names another fails. */
    public static boolean covers(List<String> known, String tag) {
        String code = codeOf(tag);
        return known.isEmpty() || known.contains(code) || UNDETERMINED.contains(code) || NO_ONE_LANGUAGE.contains(code);
    }

    public boolean isEmpty() {
        return codes.isEmpty();
    }

    public boolean has(String tag) {
        return codes.stream().anyMatch(asPrefix(tag)::startsWith);
    }
}
