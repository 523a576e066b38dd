package dev.tweetstorm.store.model;

import dev.tweetstorm.config.Topic;

/**
 * A random sample of a corpus's posts, and the posts from which it was drawn.
 *
 * @param topic that of those posts, which may be all
 * @param query the topic's query at that time, which is empty for all
 * @param isInput whether its labels came with the input
 * @param fromOrder the lowest {@link CheckedPost#order} of those posts, as {@code beforeOrder} is above the highest
 * @param posts how many they were
 * @param until the time, in milliseconds since the epoch, from which the corpus had no dated post yet
 * @param covered how many of the corpus's posts were from before then, and could have been drawn by then
 */
public record Draw(
        String id,
        String corpus,
        String topic,
        String query,
        boolean isInput,
        long fromOrder,
        long beforeOrder,
        long posts,
        long until,
        long covered) {
    public boolean couldTake(CheckedPost post) {
        return fromOrder <= post.order()
                && post.order() < beforeOrder
                && (topic.equals(Topic.ALL) || post.score().topics().contains(topic));
    }

    /** Returns what {@link #query} is for a sample of a corpus's topic as it is now. */
    public static String queryOf(Corpus corpus, String topic) {
        return corpus.topics().stream()
                .filter(each -> each.name().equals(topic))
                .map(Topic::query)
                .findAny()
                .orElse("");
    }
}
