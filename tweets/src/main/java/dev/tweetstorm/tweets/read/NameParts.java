package dev.tweetstorm.tweets.read;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Matches a name such as {@code authorMeta/name} or {@code review_date} to a role by its words. Every word must be a known one, so that
 * {@code musicMeta/musicAuthor} and {@code Page Created}, which are about something other than the post, match nothing.
 */
final class NameParts {
    static final int NO_FIT = -1;

    private static final int LONGEST = 100;
    private static final Pattern BOUNDARY =
            Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll})");
    private static final Set<String> POSTS = Set.of("post", "tweet", "status", "comment", "review", "message", "msg");

    /** These words say where a value lies or where it came from, and not what it is. */
    private static final Set<String> FILLERS =
            Set.of("meta", "attributes", "info", "details", "data", "snippet", "imported", "of");

    private static final Pattern JOINED_WORDS =
            Pattern.compile("^(?:review(?!er)|comment(?!er)|message|toplevel)|meta");

    private static final String PERSON =
            "(?:extra|twitter)?(?:author|user|actor|from|sender|owner|creator|poster|reviewer|commenter|account|influencer)+";
    private static final String EVENT =
            "(?:created?|creation|posted|publish(?:ed)?|publication|sent|submitted|written)";
    private static final String MOMENT = "(?:date|time|stamp|at|on|ts|utc|gmt|iso|unix|epoch|local|ms)";

    private static final List<Pattern> TEXTS = patterns(
            "(?:full|raw|original)?(?:text|body|content)(?:original|raw)?", "text(?:display|html)|hitsentence");
    private static final List<Pattern> IDS = patterns("id(?:str)?", "uri", "cid|uuid|guid");
    private static final List<Pattern> TIMES = patterns(MOMENT + "*" + EVENT + MOMENT + "*|" + MOMENT + "+");
    private static final List<Pattern> LANGUAGES = patterns("(?:text|content|detected)?lang(?:uage)?(?:code)?");
    private static final List<Pattern> AUTHORS = patterns(
            "(?:" + PERSON + "|twitter)?(?:username|handle|screenname|uniqueid)|" + PERSON + "(?:shortname|login|acct)",
            PERSON + "(?:name)?",
            PERSON + "(?:displayname|nickname|fullname)|nickname");

    private NameParts() {}

    private static List<Pattern> patterns(String... bestFirst) {
        return Stream.of(bestFirst).map(Pattern::compile).toList();
    }

    static List<String> of(String name) {
        return BOUNDARY.splitAsStream(name)
                .filter(part -> !part.isEmpty())
                .map(part -> part.toLowerCase(Locale.ROOT))
                .toList();
    }

    /** Returns whether the name says that it is about the post, as {@code review_date} does and {@code created_at} does not. */
    static boolean namesThePost(String name) {
        return !Collections.disjoint(of(name), POSTS) || Role.normal(name).matches(".*(publish|posted).*");
    }

    /** Returns how well a name fits, 0 being best, or {@link #NO_FIT}. */
    static int rank(Role role, String name) {
        List<Pattern> ranks =
                switch (role) {
                    case TEXT -> TEXTS;
                    case ID -> IDS;
                    case DATE -> TIMES;
                    case LANG -> LANGUAGES;
                    case AUTHOR -> AUTHORS;
                    default -> List.of();
                };
        if (ranks.isEmpty() || name.length() > LONGEST) {
            return NO_FIT;
        }
        List<String> parts = of(name);
        // The column user_review holds a review, and review_user holds a user.
        if (parts.isEmpty() || (role == Role.AUTHOR && POSTS.contains(parts.get(parts.size() - 1)))) {
            return NO_FIT;
        }
        String rest = parts.stream()
                .filter(part -> !POSTS.contains(part) && !FILLERS.contains(part))
                .collect(joining());
        // A name in one letter case, such as REVIEWTEXT, has no boundaries to split at.
        String core = JOINED_WORDS.matcher(rest).replaceAll("");
        for (int rank = 0; rank < ranks.size(); rank++) {
            if (ranks.get(rank).matcher(core).matches()) {
                return rank;
            }
        }
        return NO_FIT;
    }
}
