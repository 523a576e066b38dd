package dev.tweetstorm.tweets.read;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What a column or a JSON field can mean, with the names it usually goes by. */
public enum Role {
    TEXT(
            "fulltext rawcontent tweetfulltext",
            "text tweettext posttext sentimenttext",
            "tweet content tweetcontent originaltweet",
            "post body message sentence comment review tweets"),
    ID("idstr tweetidstr", "tweetid statusid postid", "id ids textid itemid messageid"),
    LABEL("sentiment airlinesentiment sentimentlabel", "label polarity", "target class category"),
    DATE(
            "createdat tweetcreated tweetcreatedat createdtime createdutc timestamputc",
            "datetime timestamp postedat publishedat datecreated postedtime",
            "date created tweetat tweetdate postdate published",
            "time localtime"),
    AUTHOR(
            "screenname userscreenname handle authorhandle authorusername fromuser",
            "username author",
            "user authorname",
            "name authorid userid"),
    LANG("lang language tweetlanguage");

    @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
    private final List<List<String>> namesByRank;

    Role(String... ranks) {
        namesByRank =
                Arrays.stream(ranks).map(names -> List.of(names.split(" "))).toList();
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    public String flag() {
        return "--" + word() + "-column";
    }

    /** Whether a column or field of this name can have the role. */
    public boolean fits(String name) {
        return rank(normal(name)) >= 0;
    }

    /** How well a {@linkplain #normal normal} name fits, 0 being best, or −1 if it does not. */
    int rank(String name) {
        for (int rank = 0; rank < namesByRank.size(); rank++) {
            if (namesByRank.get(rank).contains(name)) {
                return rank;
            }
        }
        return -1;
    }

    /** A name's letters and digits in lower case, so that "Tweet Text" and "tweet_text" are one. */
    static String normal(String name) {
        StringBuilder normal = new StringBuilder();
        name.codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(normal::appendCodePoint);
        return normal.toString();
    }
}
