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
                        balancer.returned(serial);
                    }
                    return task;
                })
                .toList();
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
