package dev.tweetstorm.trends;

import dev.tweetstorm.asterixdb.client.TweetStore;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.TextColumn;
import java.util.Arrays;

/**
 * What trends need to know of a chunk that has been stored.
 *
 * @param times each post's own, or its arrival
 * @param scores in which a post that the database refused is unknown
 * @param records the ids of the TweetBatch records that hold it, each with {@code perRecord} posts
 */
public record Stored(
        Span span,
        String model,
        long[] positions,
        long[] times,
        Scores scores,
        TextColumn topics,
        String[] records,
        int perRecord) {
    public static Stored of(ScoredChunk scored, TweetStore.Receipt receipt, int perRecord) {
        Chunk chunk = scored.chunk();
        long[] times = new long[chunk.size()];
        Arrays.setAll(times, chunk::timeOf);
        byte[] sentiments = scored.scores().sentiments().clone();
        receipt.refusedRows().stream().forEach(row -> sentiments[row] = (byte) Sentiment.UNKNOWN.ordinal());
        return new Stored(
                chunk.origin().span(),
                scored.model(),
                chunk.tweets().positions(),
                times,
                new Scores(sentiments, scored.scores().scores()),
                chunk.tweets().column(Field.TOPICS),
                receipt.records().toArray(String[]::new),
                perRecord);
    }
}
