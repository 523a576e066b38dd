package dev.tweetstorm.tweets;

import java.util.Arrays;

/**
 * What side features are told of a chunk that has been stored. It holds no text, so it is cheap to send between workers.
 *
 * @param times each post's own, or its arrival
 * @param scores in which a post that the database refused is unknown
 * @param records the ids of the TweetBatch records that hold it, each with {@code perRecord} posts
 */
public record StoredChunk(
        Span span,
        String model,
        long[] positions,
        long[] times,
        Scores scores,
        TextColumn topics,
        String[] records,
        int perRecord) {
    public static StoredChunk of(ScoredChunk scored, Sink.Receipt receipt) {
        Chunk chunk = scored.chunk();
        long[] times = new long[chunk.size()];
        Arrays.setAll(times, chunk::timeOf);
        byte[] sentiments = scored.scores().sentiments().clone();
        receipt.refused().keySet().forEach(row -> sentiments[row] = (byte) Sentiment.UNKNOWN.ordinal());
        return new StoredChunk(
                chunk.origin().span(),
                scored.model(),
                chunk.tweets().positions(),
                times,
                new Scores(sentiments, scored.scores().scores()),
                chunk.tweets().column(Field.TOPICS),
                receipt.records().toArray(String[]::new),
                receipt.perRecord());
    }
}
