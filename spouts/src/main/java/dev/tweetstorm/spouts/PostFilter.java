package dev.tweetstorm.spouts;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Takes the posts that have one of some keywords, as a whole word in any letter case, and are in one of some languages. */
final class PostFilter {
    /** Scripts that put no spaces between words have no word boundaries to look for. */
    private static final String WORD =
            "[\\p{L}\\p{N}_&&[^\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsThai}\\p{IsHangul}]]";

    private final Pattern keywords;
    private final List<String> languages;

    /** An empty list lets everything through. */
    PostFilter(List<String> keywords, List<String> languages) {
        this.keywords = Pattern.compile(
                keywords.stream().map(PostFilter::wholeWord).collect(joining("|")),
                Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
        this.languages = languages.stream()
                .map(code -> code.toLowerCase(Locale.ROOT) + "-")
                .toList();
    }

    private static String wholeWord(String keyword) {
        return (keyword.matches(WORD + ".*") ? "(?<!" + WORD + ")" : "")
                + Pattern.quote(keyword)
                + (keyword.matches(".*" + WORD) ? "(?!" + WORD + ")" : "");
    }

    boolean takes(String text, List<String> tags) {
        return (languages.isEmpty()
                        || tags.stream()
                                .map(tag -> tag.toLowerCase(Locale.ROOT) + "-")
                                .anyMatch(tag -> languages.stream().anyMatch(tag::startsWith)))
                && keywords.matcher(text).find();
    }
}
