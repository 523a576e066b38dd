package dev.tweetstorm.tweets.text;

import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.jsoup.nodes.Entities;

/** Decodes the HTML entities that exports leave in texts, also where they were escaped twice. One with no semicolon stays, as in "R&D". */
public final class HtmlEntities {
    private static final Pattern ENTITY =
            Pattern.compile("&(?:amp;)*+(?:#(\\d{1,7});|#[xX](\\p{XDigit}{1,6});|([a-zA-Z]\\w{1,31});)?");

    private HtmlEntities() {}

    public static String decode(String text) {
        return text.indexOf('&') < 0
                ? text
                : ENTITY.matcher(text).replaceAll(entity -> Matcher.quoteReplacement(meaningOf(entity)));
    }

    private static String meaningOf(MatchResult entity) {
        if (entity.group(3) != null) {
            return StringUtils.defaultIfEmpty(Entities.getByName(entity.group(3)), "&" + entity.group(3) + ";");
        }
        int point = entity.group(1) != null
                ? Integer.parseInt(entity.group(1))
                : entity.group(2) != null ? Integer.parseInt(entity.group(2), 16) : '&';
        return Character.isValidCodePoint(point) && Character.getType(point) != Character.SURROGATE
                ? Character.toString(point)
                : entity.group();
    }
}
