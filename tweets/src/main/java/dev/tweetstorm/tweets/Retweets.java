package dev.tweetstorm.tweets;

import java.util.function.Function;
import java.util.regex.Pattern;

/** Says which posts are retweets: those that name their original, and in any format those that start with "RT @name:". */
public final class Retweets {
    private static final Pattern START = Pattern.compile("\\s*+RT @[^\\s:]++ ?:");

    private Retweets() {}

    public static boolean isOne(Function<Field, String> post) {
        return !post.apply(Field.RETWEET_OF).isEmpty()
                || START.matcher(post.apply(Field.TEXT)).lookingAt();
    }
}
