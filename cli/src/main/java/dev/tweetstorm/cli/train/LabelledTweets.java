package dev.tweetstorm.cli.train;

import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.train.Labelled;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.TweetFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** Tweets with one label each, in memory, for {@code train} and {@code evaluate}. A missing label is unknown. */
record LabelledTweets(List<Chunk> chunks, List<Labelled> files) {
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
                all.files.add(new Labelled(
                        parts,
                        parts.stream()
                                .flatMap(tweets ->
                                        IntStream.range(0, tweets.size()).mapToObj(row -> labels.of(tweets, row)))
                                .toList()));
            }
        }
        sayLeftOut(all.labels().count() - all.count());
        return all;
    }

    static void sayLeftOut(long unlabelled) {
        if (unlabelled > 0) {
            Terminal.say(Terminal.format("Left out, as they have no label: %,d.", unlabelled));
        }
    }

    Stream<Sentiment> labels() {
        return files.stream().flatMap(file -> file.labels().stream());
    }

    /** Of those that have a label. */
    long count() {
        return labels().filter(label -> label != Sentiment.UNKNOWN).count();
    }

    /** See {@link Labelled#part}. */
    LabelledTweets part(double share, long seed, boolean others) {
        return new LabelledTweets(
                chunks,
                files.stream().map(file -> file.part(share, seed, others)).toList());
    }
}
