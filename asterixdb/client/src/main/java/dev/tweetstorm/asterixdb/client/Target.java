package dev.tweetstorm.asterixdb.client;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Optional;

/**
 * Where and how a {@link TweetStore} writes.
 *
 * @param feedSocket the node's host and port on which a feed listens, with port 0 for any free one on this machine;
 *     empty to write over HTTP alone
 */
public record Target(
        String dataverse,
        String corpus,
        int tweetsPerRecord,
        Duration timeout,
        Optional<InetSocketAddress> feedSocket) {}
