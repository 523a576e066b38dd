package dev.tweetstorm.models.train;

import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;

/** What lessons are taught to, on one thread. */
interface Learner {
    /** {@code pace} scales the learning rates. */
    void learn(Lesson lesson, float pace, SplittableRandom random);

    /** Goes through {@code tweets} tweets, in lessons that {@code lessons} makes to size, ever more slowly. */
    default void study(long tweets, IntFunction<Lesson> lessons, SplittableRandom random, IntConsumer progress) {
        int size = (int) Math.max(1, Math.min(16_384, tweets / 16));
        for (long shown = 0; shown < tweets; shown += size) {
            learn(lessons.apply(size), 1 - 0.9f * shown / tweets, random);
            progress.accept(size);
        }
    }
}
