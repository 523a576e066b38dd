package dev.tweetstorm.spouts;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LoadBalancerTest {
    private final LoadBalancer balancer = new LoadBalancer(List.of(7, 8, 9));

    private List<Integer> assign(int chunks, IntPredicate answers) {
        return IntStream.range(0, chunks)
                .mapToObj(serial -> {
                    int task = balancer.assign(serial, 100);
                    if (answers.test(task)) {
                        balancer.acked(serial);
                    }
                    return task;
                })
                .toList();
    }

    @Test
    void aReplayGoesBackToItsWorkerOnlyIfThatLives() {
        assertThat(List.of(balancer.assign(-1, 0), balancer.assign(-2, 0))).containsExactly(8, 9);
        assign(5, task -> task != 9);
        balancer.failed(-1);
        balancer.failed(-2);
        assertThat(balancer.assign(-2, 0)).isNotEqualTo(9);
        assertThat(balancer.assign(-1, 1_000)).isEqualTo(8);
    }

    @Test
    void idleWorkersTakeTurns() {
        assertThat(assign(6, task -> true)).containsExactly(8, 9, 7, 8, 9, 7);
    }

    @Test
    void aWorkerThatDoesNotAnswerGetsNoMore() {
        assertThat(assign(100, task -> task != 9)).containsOnlyOnce(9).contains(7, 8);
    }
}
