package dev.tweetstorm.spouts;

import java.io.IOException;

/** Reads tweets on a thread of its own, because Storm stops calling a spout just when overload has to be seen. */
interface Source {
    /** Reads until the source ends or the intake is stopped. */
    void read(Intake intake) throws IOException, InterruptedException;

    /** Any thread may call it. */
    default Lag lag() {
        return Lag.NONE;
    }

    /** Called on the same thread after {@link #read}, once all that was read is stored or the spout is closing. */
    default void finish() throws IOException {}
}
