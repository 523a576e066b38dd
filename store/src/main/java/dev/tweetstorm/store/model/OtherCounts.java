package dev.tweetstorm.store.model;

import com.fasterxml.jackson.annotation.JsonFormat;

/**
 * What is counted of some posts beside their labels and scores.
 *
 * @param leftOut the posts of the standing exclusion, which count nowhere else
 * @param reach of the labelled and the unlabelled posts
 */
@JsonFormat(shape = JsonFormat.Shape.ARRAY)
public record OtherCounts(long unlabelled, long leftOut, Reach reach) {
    public static final OtherCounts NONE = new OtherCounts(0, 0, Reach.NONE);

    public static OtherCounts of(PostScore post) {
        return post.excluded()
                ? new OtherCounts(0, 1, Reach.NONE)
                : new OtherCounts(post.hasMood() ? 0 : 1, 0, post.reach());
    }

    public OtherCounts plus(OtherCounts other) {
        return other.equals(NONE)
                ? this
                : new OtherCounts(unlabelled + other.unlabelled, leftOut + other.leftOut, reach.plus(other.reach));
    }
}
