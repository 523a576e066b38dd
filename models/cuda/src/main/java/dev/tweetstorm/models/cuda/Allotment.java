package dev.tweetstorm.models.cuda;

import dev.tweetstorm.models.Engine;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The GPUs that a process is to use.
 *
 * @param place among the workers of its machine, from 0
 */
record Allotment(int count, int place) {
    static final Allotment ALL = new Allotment(Integer.MAX_VALUE, 0);

    static Allotment ofThisProcess() {
        int count = Integer.getInteger(Engine.GPUS_PROPERTY, 0);
        return count == 0 ? ALL : new Allotment(count, Integer.getInteger(Engine.PLACE_PROPERTY, 0));
    }

    /** Its own first, and then the others, in case those fail. */
    <T> List<T> order(List<T> gpus) {
        List<T> order = new ArrayList<>(gpus);
        Collections.rotate(order, (int) (-(long) place * count % gpus.size()));
        return order;
    }
}
