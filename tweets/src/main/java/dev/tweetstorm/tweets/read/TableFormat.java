package dev.tweetstorm.tweets.read;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.read.networks.Entities;
import dev.tweetstorm.tweets.read.networks.Reddit;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * The shape in which one tool writes its rows, as a table or as flat JSON, where the usual names of columns are not
 * enough.
 *
 * @param matches is given the {@linkplain Role#normal normal} names in the header
 * @param texts the normal names of columns that hold the text before any of the usual ones
 * @param fixup changes a post that has been read, given the row's cells by their normal names
 */
record TableFormat(String name, Predicate<List<String>> matches, List<String> texts, Fixup fixup) {
    interface Fixup {
        /** Returns false if the row is not a post, and is to be skipped. */
        boolean apply(Draft post, UnaryOperator<String> cells);
    }

    static final TableFormat PLAIN = new TableFormat("", names -> true, List.of(), (post, cells) -> true);

    /** This format has no header, so it is recognized by its first row. */
    static final TableFormat SENTIMENT140 =
            new TableFormat("Sentiment140", names -> false, List.of(), Sentiment140::fixup);

    private static final Pattern OWN_NAME =
            Pattern.compile(Field.NAMES.stream().map(Role::normal).collect(joining("|"))
                    + "|explanation|(extra|probabilities|towards|checked|annotations).*");

    /** The posts that our own commands write. Their kept fields come back as kept fields. */
    static final TableFormat OWN = new TableFormat(
            "Tweetstorm",
            having("id", "text", "sentiment", "score")
                    .and(TableFormat::hasOnlyOwnNames)
                    .and(names -> names.stream().anyMatch(name -> name.matches("createdat|model|retweetof|extra.*"))),
            List.of(),
            (post, cells) -> true);

    /** The formats, of which the first that matches is used. */
    private static final List<TableFormat> ALL = List.of(
            OWN,
            new TableFormat("Reddit", names -> names.contains("createdutc"), List.of("body", "title"), Reddit::fixup),
            new TableFormat(
                    "twint", having("tweet", "date", "time", "timezone"), List.of(), twitter(true, "retweetid")),
            new TableFormat("TAGS", having("idstr", "fromuser", "text"), List.of(), twitter(true, "")),
            new TableFormat("rtweet", having("statusid", "screenname", "text"), List.of(), TableFormat::rtweet),
            new TableFormat(
                    "minet",
                    having("timestamputc", "userscreenname", "text"),
                    List.of(),
                    twitter(false, "retweetedid")),
            new TableFormat(
                    "twarc",
                    having("id", "text", "conversationid", "authorusername", "publicmetricslikecount"),
                    List.of(),
                    TableFormat::twarc),
            new TableFormat(
                    "X analytics",
                    having("tweetid", "tweettext", "time").or(having("postid", "posttext", "impressions")),
                    List.of(),
                    twitter(true, "")));

    static TableFormat of(List<String> normalNames) {
        return ALL.stream()
                .filter(format -> format.matches.test(normalNames))
                .findFirst()
                .orElse(PLAIN);
    }

    static boolean hasOnlyOwnNames(List<String> normalNames) {
        return normalNames.stream().allMatch(name -> OWN_NAME.matcher(name).matches());
    }

    private static Predicate<List<String>> having(String... wanted) {
        return names -> names.containsAll(List.of(wanted));
    }

    /** @param escaped whether the tool leaves Twitter's HTML entities in the text */
    private static Fixup twitter(boolean escaped, String retweetOf) {
        return (post, cells) -> {
            if (escaped) {
                post.set(Field.TEXT, Entities.decode(post.get(Field.TEXT)));
            }
            String original = retweetOf.isEmpty() ? "" : cells.apply(retweetOf).strip();
            post.set(Field.RETWEET_OF, original.matches("x?\\d+") ? original : "");
            return true;
        };
    }

    /** The twarc-csv plugin writes a line break as a backslash and an n. */
    private static boolean twarc(Draft post, UnaryOperator<String> cells) {
        post.set(Field.TEXT, post.get(Field.TEXT).replace("\\n", "\n"));
        return twitter(true, "referencedtweetsretweetedid").apply(post, cells);
    }

    /** The rtweet package puts an x before each id, to keep spreadsheets from rounding it. */
    private static boolean rtweet(Draft post, UnaryOperator<String> cells) {
        twitter(true, "retweetstatusid").apply(post, cells);
        List.of(Field.ID, Field.RETWEET_OF)
                .forEach(field -> post.set(field, post.get(field).replaceFirst("^x(?=\\d+$)", "")));
        return true;
    }
}
