package dev.tweetstorm.cli.common;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How many of a corpus's posts each of its topics has, whether or not they have a label or are left out. */
public record TopicCounts(Corpus corpus, Map<String, Long> posts) {
    public static TopicCounts of(Store store, Corpus corpus) throws IOException {
        Map<String, Long> posts = new TreeMap<>();
        if (!corpus.topics().isEmpty()) {
            new Figures(store, corpus)
                    .overview(TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME).topics().stream()
                            .filter(each -> !each.topic().equals(Topic.ALL))
                            .forEach(each -> posts.put(
                                    each.topic(),
                                    each.total().withUnlabelled()
                                            + each.total().others.leftOut()));
        }
        return new TopicCounts(corpus, posts);
    }

    /** Returns a sentence for each topic that has no post. */
    public List<String> warnings() {
        return corpus.topics().stream()
                .filter(topic -> posts.getOrDefault(topic.name(), 0L) == 0)
                .map(topic -> "Topic " + topic.name() + " matches no post. Its query is read as "
                        + Terminal.oneLine(Utf8.shortened(topic.parsed().toString(), 200)))
                .toList();
    }
}
