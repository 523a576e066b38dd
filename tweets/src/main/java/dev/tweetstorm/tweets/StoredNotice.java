package dev.tweetstorm.tweets;

import java.util.List;

/**
 * What one sink task tells the side features after each write, and every few seconds. Nothing acks it, so it can be lost.
 *
 * @param serial counts the task's notices from 0, which shows a loss
 * @param settledBefore all that the task stored before this time is in this notice or an earlier one
 */
public record StoredNotice(long serial, List<StoredChunk> chunks, long settledBefore) {}
