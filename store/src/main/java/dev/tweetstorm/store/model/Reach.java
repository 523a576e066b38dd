package dev.tweetstorm.store.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Retweets;
import java.util.Arrays;
import java.util.function.Function;
import org.apache.commons.lang3.StringUtils;

/** The sums of some posts' counts. A count that a post lacks adds nothing. */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record Reach(long likes, long reposts, long replies, long followers) {
    public static final Reach NONE = new Reach(0, 0, 0, 0);

    /** A retweet shows the likes, reposts and replies of its original, so only its followers are its own. */
    public static Reach of(Function<Field, String> post) {
        long[] counts = new long[Field.COUNTS.size()];
        Arrays.setAll(counts, i -> Long.parseLong(StringUtils.defaultIfEmpty(post.apply(Field.COUNTS.get(i)), "0")));
        return counts[0] + counts[1] + counts[2] > 0 && !Retweets.isOne(post)
                ? new Reach(counts[0], counts[1], counts[2], counts[3])
                : new Reach(0, 0, 0, counts[3]);
    }

    public Reach plus(Reach other) {
        return other.equals(NONE)
                ? this
                : new Reach(
                        likes + other.likes,
                        reposts + other.reposts,
                        replies + other.replies,
                        followers + other.followers);
    }
}
