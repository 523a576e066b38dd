package dev.tweetstorm.cli;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.TweetFile;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** Tweets with one label each, in memory, for {@code train} and {@code evaluate}. A missing label is unknown. */
record LabelledTweets(List<Chunk> chunks, List<Sentiment> labels) {
    static final class Flags {
        @Option(
                names = "--labels",
                paramLabel = "LABEL=SENTIMENT",
                split = ",",
                description = "What the labels mean, as in 0=negative,1=positive.")
        Map<String, Sentiment> meanings = new HashMap<>();
    }

    static LabelledTweets read(List<TweetFile> files, Settings settings, Flags flags) {
        LabelledTweets all = new LabelledTweets(new ArrayList<>(), new ArrayList<>());
        try (Rejects rejects = new Rejects(null)) {
            for (TweetFile file : files) {
                List<Tweets> parts = new ArrayList<>();
                file.read(settings.readOptions().withLabels(), Terminal::say, chunk -> {
                    rejects.add(chunk);
                    parts.add(chunk.tweets());
                    all.chunks.add(chunk);
                });
                Labels labels = new Labels(file.name(), parts, flags.meanings);
                for (Tweets tweets : parts) {
                    for (int row = 0; row < tweets.size(); row++) {
                        all.labels.add(labels.of(tweets, row));
                    }
                }
            }
        }
        int unlabelled = Collections.frequency(all.labels, Sentiment.UNKNOWN);
        if (unlabelled > 0) {
            Terminal.say(Terminal.format("Left out, as they have no label: %,d.", unlabelled));
        }
        return all;
    }
}
