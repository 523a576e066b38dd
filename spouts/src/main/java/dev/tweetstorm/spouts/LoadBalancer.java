package dev.tweetstorm.spouts;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives each chunk to the worker that has the fewest of this spout's bytes. A faster worker so gets more work, a dead one none,
 * and a slow one never holds more than its share of the spouts' budgets, which a shuffle would let it collect.
 */
final class LoadBalancer {
    private record Assigned(int place, long bytes) {}

    private final List<Integer> tasks;
    private final long[] held;
    private final Map<Long, Assigned> underWay = new HashMap<>();
    private int last;

    LoadBalancer(List<Integer> tasks) {
        this.tasks = tasks;
        held = new long[tasks.size()];
    }

    /** Returns the task for a chunk. Those that hold equally little take turns. */
    int assign(long serial, long bytes) {
        int best = (last + 1) % held.length;
        for (int i = 2; i <= held.length; i++) {
            int place = (last + i) % held.length;
            best = held[place] < held[best] ? place : best;
        }
        last = best;
        held[best] += bytes;
        underWay.put(serial, new Assigned(best, bytes));
        return tasks.get(best);
    }

    /** The chunk was acked, or has failed. */
    void returned(long serial) {
        Assigned assigned = underWay.remove(serial);
        if (assigned != null) {
            held[assigned.place] -= assigned.bytes;
        }
    }
}
