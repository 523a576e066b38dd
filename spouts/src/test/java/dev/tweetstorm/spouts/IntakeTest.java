package dev.tweetstorm.spouts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.Samples;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class IntakeTest {
    private final Chunk chunk = Samples.chunk("text");
    private final Intake intake = new Intake(2 * chunk.footprint(), 7, new RunObserver() {});

    private Thread blockedOnThirdChunk() {
        Thread source = new Thread(() -> IntStream.range(0, 3).forEach(i -> intake.admit(chunk, () -> {})));
        source.start();
        await().until(() -> source.getState() == Thread.State.WAITING);
        return source;
    }

    @Test
    void aSourceWaitsUntilAnAckFreesTheBudget() throws InterruptedException {
        Thread source = blockedOnThirdChunk();
        Intake.Entry first = intake.poll();
        assertThat(intake.poll().chunk().serial()).isEqualTo(8);
        assertThat(intake.poll()).isNull();
        intake.stored(first);
        source.join();
        assertThat(intake.poll().chunk().serial()).isEqualTo(9);
    }

    @Test
    void aStopLetsInWhatHasBeenRead() throws InterruptedException {
        Thread source = blockedOnThirdChunk();
        intake.stop();
        source.join();
        assertThat(Stream.generate(intake::poll).takeWhile(Objects::nonNull).count())
                .isEqualTo(3);
    }

    @Test
    void aFailedChunkComesBackEverLaterAndIsNeverGivenUp() {
        Replays replays = new Replays();
        intake.admit(chunk, () -> {});
        Intake.Entry entry = intake.poll();
        replays.sent(entry);
        for (long millis : new long[] {500, 1_000, 2_000, 4_000, 8_000, 16_000, 20_000, 20_000}) {
            replays.failed(7, 0);
            assertThat(replays.nextDue(millis * 1_000_000 - 1)).isNull();
            assertThat(replays.nextDue(millis * 1_000_000)).isSameAs(entry);
        }
        assertThat(replays.acked(7)).isSameAs(entry);
        assertThat(replays.acked(7)).isNull();
    }
}
