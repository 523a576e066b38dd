package dev.tweetstorm.bench;

import dev.tweetstorm.tweets.RunObserver;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.Totals;
import java.util.BitSet;
import java.util.List;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.tuple.Tuple;

/** A sink that acks each window and stores nothing. */
final class DiscardingBolt extends BaseBasicBolt {
    private static final long serialVersionUID = 1;

    private final String run;

    DiscardingBolt(String run) {
        this.run = run;
    }

    @Override
    public void execute(Tuple tuple, BasicOutputCollector collector) {
        for (ScoredChunk scored : ((ScoredWindow) tuple.getValue(0)).chunks()) {
            RunObserver.of(run).written(scored, Totals.of(scored.chunk(), scored.scores(), new BitSet()), List.of());
        }
    }

    @Override
    public void declareOutputFields(OutputFieldsDeclarer declarer) {}
}
