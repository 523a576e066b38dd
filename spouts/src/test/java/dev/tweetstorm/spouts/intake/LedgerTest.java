package dev.tweetstorm.spouts.intake;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LedgerTest {
    @Property(seed = "1", tries = 200)
    void aPositionIsSafeOnlyWhenAllBeforeItIsStored(@ForAll long seed) {
        Ledger<Integer> ledger = new Ledger<>();
        List<Runnable> acks = IntStream.range(0, 20)
                .mapToObj(chunk -> ledger.expect(chunk + 1))
                .toList();
        List<Integer> order = new ArrayList<>(IntStream.range(0, 20).boxed().toList());
        Collections.shuffle(order, new Random(seed));
        BitSet stored = new BitSet();
        for (int chunk : order) {
            acks.get(chunk).run();
            stored.set(chunk);
            assertThat(ledger.safe().orElse(0)).isEqualTo(stored.nextClearBit(0));
        }
    }

    @Test
    void aPositionPastTheLastChunkWaitsForIt() {
        Ledger<Integer> ledger = new Ledger<>();
        ledger.reach(3);
        Runnable ack = ledger.expect(4);
        ledger.reach(9);
        assertThat(ledger.safe()).contains(3);
        ack.run();
        assertThat(ledger.safe()).contains(9);
    }
}
