package dev.tweetstorm.asterixdb.client;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * Where and how a {@link TweetStore} writes.
 *
 * @param feedSocket the node's host and port on which a feed listens, with port 0 for any free one on this machine;
 *     empty to write over HTTP alone
 * @param lookUpsApart the least time between the starts of two queries for what the feed has stored
 */
public record Target(
        String dataverse,
        String corpus,
        int tweetsPerRecord,
        Duration timeout,
        Optional<InetSocketAddress> feedSocket,
        Duration lookUpsApart) {
    public Target(
            String dataverse,
            String corpus,
            int tweetsPerRecord,
            Duration timeout,
            Optional<InetSocketAddress> feedSocket) {
        this(dataverse, corpus, tweetsPerRecord, timeout, feedSocket, Duration.ZERO);
    }
}
