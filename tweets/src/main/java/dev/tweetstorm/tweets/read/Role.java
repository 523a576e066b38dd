package dev.tweetstorm.tweets.read;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.text.Counts;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a column or a JSON field can mean, with the names it usually goes by. */
public enum Role {
    TEXT(
            null,
            "fulltext rawcontent tweetfulltext",
            "text tweettext posttext sentimenttext",
            "tweet content tweetcontent originaltweet",
            "post body message sentence comment review tweets"),
    ID(null, "idstr tweetidstr", "tweetid statusid postid", "id ids textid itemid messageid"),
    LABEL(Field.LABEL, "sentiment airlinesentiment sentimentlabel", "label polarity", "target class category"),
    TARGET(Field.TARGET),
    DATE(
            null,
            "createdat tweetcreated tweetcreatedat createdtime createdutc timestamputc",
            "datetime timestamp postedat publishedat datecreated postedtime",
            "date created tweetat tweetdate postdate published",
            "time localtime"),
    AUTHOR(
            Field.AUTHOR,
            "screenname userscreenname handle authorhandle authorusername fromuser",
            "username author",
            "user authorname",
            "name authorid userid"),
    LANG(Field.LANG, "lang language tweetlanguage"),
    LIKES(
            Field.LIKES,
            "likecount likescount favoritecount favouritecount publicmetricslikecount nlikes diggcount",
            "likes favoritescount twitterlikes",
            "favorites"),
    REPOSTS(
            Field.REPOSTS,
            "retweetcount retweetscount repostcount repostscount reblogscount publicmetricsretweetcount nretweets",
            "reposts retweets twittershares",
            "shares sharecount"),
    REPLIES(
            Field.REPLIES,
            "replycount repliescount publicmetricsreplycount nreplies",
            "replies",
            "numcomments commentcount commentscount"),
    FOLLOWERS(
            Field.FOLLOWERS,
            "userfollowers userfollowerscount authorfollowers authorfollowerscount authorpublicmetricsfollowerscount",
            "followers followerscount followercount twitterfollowers followersatposting authormetafans"),
    URL(
            Field.URL,
            "statusurl tweeturl tweetpermalink tweetlink postlink posturl twitterurl",
            "permalink",
            "link",
            "url"),
    REPLY_TO(
            Field.REPLY_TO,
            "inreplytoscreenname inreplytohandle inreplytousername inreplytouserusername replytoscreenname tousername",
            "replyto"),
    LINKS(Field.LINKS, "links urls outlinks entitiesurls urlsexpandedurl expandedurls");

    private static final Pattern ADDRESS = Pattern.compile("https?://[^\\s\\p{Cc}\"<>]{1,2000}");
    private static final Pattern IN_A_LIST = Pattern.compile("https?://[^\\s\\p{Cc}\"'|,;<>\\]\\\\]+");
    private static final Pattern HANDLE = Pattern.compile("(?U)[\\w.:@-]+");

    /** The roles whose values go into a field with no other rule than {@link #clean}. */
    static final List<Role> COPIED =
            Stream.of(values()).filter(role -> role.field != null).toList();

    private final @Nullable Field field;

    @SuppressWarnings("ImmutableEnumChecker") // The lists are unmodifiable.
    private final List<List<String>> namesByRank;

    /** @param field null for a role that has rules of its own
     * @param ranks {@linkplain #normal normal} names, best first. The field's own key must be among them, so that our exports load again
     */
    Role(@Nullable Field field, String... ranks) {
        this.field = field;
        namesByRank =
                Arrays.stream(ranks).map(names -> List.of(names.split(" "))).toList();
    }

    Field field() {
        return requireNonNull(field);
    }

    /** Returns a value as its field holds it. That is nothing if the value is of another kind, such as a count of "many". */
    public String clean(String value) {
        return value.isEmpty()
                ? value
                : switch (this) {
                    case LIKES, REPOSTS, REPLIES, FOLLOWERS -> Counts.read(value);
                    case LANG -> Languages.codeIfName(value);
                    case URL -> ADDRESS.matcher(value).matches() ? value : "";
                    case REPLY_TO -> HANDLE.matcher(value).matches() && !Records.NO_VALUE.contains(value) ? value : "";
                    case LINKS ->
                        IN_A_LIST
                                .matcher(value)
                                .results()
                                .map(MatchResult::group)
                                .distinct()
                                .collect(joining(" "));
                    default -> value;
                };
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public String flag() {
        return "--" + word() + "-column";
    }

    /** Returns how well a {@linkplain #normal normal} name fits, 0 being best, or −1 if it does not. */
    int rank(String name) {
        for (int rank = 0; rank < namesByRank.size(); rank++) {
            if (namesByRank.get(rank).contains(name)) {
                return rank;
            }
        }
        return -1;
    }

    /** Returns how well any name fits, 0 being best, or a negative number. A usual name fits better than one that fits by its parts. */
    int fit(String name) {
        int usual = rank(normal(name));
        int byParts = usual >= 0 ? NameParts.NO_FIT : NameParts.rank(this, name);
        return byParts < 0 ? usual : namesByRank.size() + byParts;
    }

    /** A name's letters and digits in lower case, so that "Tweet Text" and "tweet_text" are one. */
    public static String normal(String name) {
        StringBuilder normal = new StringBuilder();
        name.codePoints()
                .filter(Character::isLetterOrDigit)
                .map(Character::toLowerCase)
                .forEach(normal::appendCodePoint);
        return normal.toString();
    }
}
