package dev.tweetstorm.bolts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.pipeline.Recorder;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.Window;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.storm.tuple.Tuple;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The bolts before the sink, without a cluster. */
class StagesTest {
    private static final Model MODEL = Models.lstm("thesis");
    private static final Deployment DEPLOYED = Deployment.of("thesis", MODEL);

    private final Recorder storm =
            new Recorder(Map.of("batch.size", "4", "batch.max-wait", "1s", "topics.tea", "tea", "engine", "scalar"));
    private StageBolt bolt;

    @AfterEach
    void close() {
        bolt.cleanup();
    }

    private Tuple send(Object value) {
        Tuple tuple = Recorder.tuple(value);
        bolt.execute(tuple);
        return tuple;
    }

    @Test
    void theTokenizerAddsTopicsAndFeaturesToAnAnchoredChunk() {
        bolt = storm.prepare(new TokenizerBolt(
                storm.run, DEPLOYED, settings -> SourceStorage.NONE, (settings, storage, notices) -> ModelSource.NONE));

        Tuple tuple = send(Samples.chunk("I love tea", "so sad"));

        EncodedChunk encoded = storm.values(EncodedChunk.class).get(0);
        assertThat(encoded.model()).isEqualTo(MODEL.id());
        assertThat(encoded.chunk().tweets().get(Field.TOPICS, 0)).isEqualTo("[\"tea\"]");
        assertThat(storm.emitted.get(0).anchors()).isEqualTo(List.of(tuple));
        assertThat(storm.acked).containsExactly(tuple);
    }

    @Test
    void aWindowGoesWhenItIsFullOrHasWaitedAndHoldsItsChunksUnackedUntilThen() {
        BatchingBolt batching = storm.prepare(new BatchingBolt(storm.run));
        bolt = batching;
        List<Tuple> full =
                List.of(send(MODEL.encode(Samples.chunk("a", "b"))), send(MODEL.encode(Samples.chunk("c", "d"))));
        Tuple partial = send(MODEL.encode(Samples.chunk("e")));

        storm.pass(Duration.ofMillis(999));
        batching.flushDue();
        assertThat(storm.acked).isEqualTo(full);
        storm.pass(Duration.ofMillis(1));
        batching.flushDue();

        assertThat(storm.emitted.stream().map(each -> each.anchors()).toList())
                .isEqualTo(List.of(full, List.of(partial)));
        assertThat(storm.acked).hasSize(3);
    }

    @Test
    void aWindowIsScoredByItsModelAndFailedIfThatIsGone() {
        bolt = storm.prepare(new InferenceBolt(storm.run, DEPLOYED, false));
        List<EncodedChunk> chunks = List.of(MODEL.encode(Samples.chunk("love it, thanks", "so sad, hate it")));

        Tuple orphan = send(new Window("a", "gone@0", chunks));
        Tuple good = send(new Window("b", MODEL.id(), chunks));
        await().until(() -> storm.acked.contains(good));

        assertThat(storm.failed).containsExactly(orphan);
        float[] scores =
                storm.values(ScoredWindow.class).get(0).chunks().get(0).scores().scores();
        assertThat(scores[0]).isPositive();
        assertThat(scores[1]).isNegative();
    }

    @Test
    void whatAStageThrowsGoesToTheSupervisorOnceAndNothingIsAcked() {
        bolt = storm.prepare(new TokenizerBolt(
                storm.run, DEPLOYED, settings -> SourceStorage.NONE, (settings, storage, notices) -> ModelSource.NONE));

        send("not a chunk");
        send("nor this");

        assertThat(storm.failures).singleElement().isInstanceOf(ClassCastException.class);
        assertThat(storm.shownInStormUi).hasSize(1);
        assertThat(storm.acked).isEmpty();
    }
}
