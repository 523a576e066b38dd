package dev.tweetstorm.store.model;

import dev.tweetstorm.tweets.CheckedLabel;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A post, with what a person has said of it, if anything.
 *
 * @param key tells it from another post with its id, and survives a spreadsheet
 * @param text with its HTML entities decoded
 * @param order grows with the time at which it was first stored
 * @param topic the one towards which its label is meant, or empty for the whole post
 * @param among the topics that it named when it was drawn
 * @param draw the id of the sample for which it was drawn, or empty
 * @param modelWhenLabelled the model that had scored it when it got its label from such a sample, or empty
 */
public record CheckedPost(
        String id,
        String key,
        String text,
        String lang,
        PostScore score,
        long order,
        @Nullable CheckedLabel label,
        CheckedLabel.Choice how,
        String topic,
        List<String> among,
        String draw,
        String modelWhenLabelled) {}
