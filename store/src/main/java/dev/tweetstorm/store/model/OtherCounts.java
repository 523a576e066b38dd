package dev.tweetstorm.store.model;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * What is counted of some posts beside their labels and scores.
 *
 * @param leftOut the posts of the standing exclusion, which count nowhere else
 * @param reach of the labelled and the unlabelled posts
 * @param targeted the posts that count with their sentiment towards a topic, and not with that of the whole post
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record OtherCounts(long unlabelled, long leftOut, Reach reach, long targeted) {
    public static final OtherCounts NONE = new OtherCounts(0, 0, Reach.NONE, 0);

    public static OtherCounts of(PostScore post) {
        return post.excluded()
                ? new OtherCounts(0, 1, Reach.NONE, 0)
                : new OtherCounts(post.hasMood() ? 0 : 1, 0, post.reach(), post.targeted() ? 1 : 0);
    }

    public OtherCounts plus(OtherCounts other) {
        return other.equals(NONE)
                ? this
                : new OtherCounts(
                        unlabelled + other.unlabelled,
                        leftOut + other.leftOut,
                        reach.plus(other.reach),
                        targeted + other.targeted);
    }
}
