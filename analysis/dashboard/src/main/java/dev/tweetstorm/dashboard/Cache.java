package dev.tweetstorm.dashboard;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Shares answers among requests that come at about the same time. A slow answer is kept longer, so that a query takes a
 * small share of the database's time however many pages are open. Any thread may call it.
 */
final class Cache {
    private static final int MOST = 64;
    private static final long LEAST_NANOS = TimeUnit.MILLISECONDS.toNanos(400);

    private static final class Slot {
        @Nullable
        Object answer;

        long expiresAt;
    }

    private final Map<Object, Slot> slots = new LinkedHashMap<>(MOST, 0.75f, true);

    private final int timesItsCost;

    /** @param timesItsCost how long an answer is kept, as a multiple of the time that it took */
    Cache(int timesItsCost) {
        this.timesItsCost = timesItsCost;
    }

    Object get(Object question, IOSupplier<Object> source) throws IOException {
        Slot slot = slotOf(question);
        synchronized (slot) {
            long start = System.nanoTime();
            if (slot.answer == null || start - slot.expiresAt >= 0) {
                try {
                    slot.answer = source.get();
                } catch (IOException e) {
                    slot.answer = e;
                }
                long cost = System.nanoTime() - start;
                slot.expiresAt = start
                        + (slot.answer instanceof IOException
                                ? cost + LEAST_NANOS
                                : Math.max(LEAST_NANOS, timesItsCost * cost));
            }
            if (slot.answer instanceof IOException fault) {
                throw fault;
            }
            return slot.answer;
        }
    }

    private synchronized Slot slotOf(Object question) {
        Slot slot = slots.computeIfAbsent(question, key -> new Slot());
        if (slots.size() > MOST) {
            slots.remove(slots.keySet().iterator().next());
        }
        return slot;
    }
}
