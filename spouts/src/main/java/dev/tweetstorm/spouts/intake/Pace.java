package dev.tweetstorm.spouts.intake;

import java.io.Serializable;

/** How much work a slow model may have waiting, so that a stop takes only seconds and the heap stays empty. Any thread may call it. */
public interface Pace extends Serializable {
    Pace FAST = () -> 0;

    double WAITING_SECONDS = 3;

    /** 0 for a model that needs no such care. */
    double secondsPerPost();

    default int mostPosts() {
        return (int) Math.max(16, WAITING_SECONDS / secondsPerPost());
    }
}
