package dev.tweetstorm.cli.train;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.TargetNotes;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.language.LanguageColumn;
import dev.tweetstorm.models.train.Labelled;
import dev.tweetstorm.search.MentionFinder;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.files.TweetFile;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Tweets with one label each, in memory, for {@code train} and {@code evaluate}. A missing label is unknown, and a target is marked in the text. */
record LabelledTweets(List<Chunk> chunks, List<Labelled> files) {
    static final class Flags {
        @Option(names = "--label-column", paramLabel = "NAME", description = "The column or JSON field with the label.")
        @Nullable
        String column;

        @Option(
                names = "--labels",
                paramLabel = "LABEL=SENTIMENT",
                split = ",",
                description = "What the labels mean, as in 0=negative,1=positive.")
        Map<String, Sentiment> meanings = new HashMap<>();
    }

    static LabelledTweets read(List<TweetFile> files, Settings settings, Flags flags) {
        LabelledTweets all = read(files, settings, flags, false);
        sayLeftOut(all.labels().count() - all.count());
        return all;
    }

    static LabelledTweets read(List<TweetFile> files, Settings settings, Flags flags, boolean mayLackLabels) {
        LabelledTweets all = new LabelledTweets(new ArrayList<>(), new ArrayList<>());
        AtomicLong unnamed = new AtomicLong();
        try (Rejects rejects = new Rejects(null)) {
            for (TweetFile file : files) {
                List<Tweets> parts = new ArrayList<>();
                file.read(settings.readOptions().withLabels(), Terminal::say, read -> {
                    Chunk chunk = TargetNotes.hasTargetColumn(settings) ? marked(read, unnamed) : read;
                    rejects.add(chunk);
                    parts.add(chunk.tweets());
                    all.chunks.add(chunk);
                });
                boolean lacksLabels = mayLackLabels
                        && parts.stream()
                                .allMatch(tweets -> tweets.column(Field.LABEL).isBlank());
                Labels meanings = lacksLabels ? null : new Labels(file.name(), parts, flags.meanings);
                List<Sentiment> labels = new ArrayList<>();
                for (Tweets tweets : parts) {
                    for (int row = 0; row < tweets.size(); row++) {
                        labels.add(meanings == null ? Sentiment.UNKNOWN : meanings.of(tweets, row));
                    }
                }
                all.files.add(new Labelled(parts, labels));
            }
        }
        TargetNotes.sayUnnamed(unnamed.get());
        return all;
    }

    private static Chunk marked(Chunk chunk, AtomicLong unnamed) {
        Tweets tweets = chunk.tweets();
        List<String> texts = new ArrayList<>();
        for (int row = 0; row < tweets.size(); row++) {
            Optional<String> marked = MentionFinder.marked(tweets.get(Field.TEXT, row), tweets.get(Field.TARGET, row));
            texts.add(marked.orElse(tweets.get(Field.TEXT, row)));
            unnamed.addAndGet(marked.isEmpty() ? 1 : 0);
        }
        return chunk.with(tweets.with(Field.TEXT, TextColumn.of(texts)));
    }

    /** Returns these chunks as one file, with a teacher's probabilities if there are any. */
    static LabelledTweets of(List<Chunk> chunks, List<Sentiment> labels, float... probabilities) {
        return new LabelledTweets(
                chunks, List.of(new Labelled(chunks.stream().map(Chunk::tweets).toList(), labels, probabilities)));
    }

    static void sayLeftOut(long unlabelled) {
        if (unlabelled > 0) {
            Terminal.say(Terminal.format("Left out, as they have no label: %,d.", unlabelled));
        }
    }

    Stream<Sentiment> labels() {
        return files.stream().flatMap(file -> file.labels().stream());
    }

    /** Returns the posts whose labels match. */
    List<Chunk> select(Predicate<Sentiment> wanted) {
        Iterator<Sentiment> next = labels().iterator();
        return chunks.stream()
                .map(chunk -> chunk.select(IntStream.range(0, chunk.size())
                        .filter(row -> wanted.test(next.next()))
                        .toArray()))
                .filter(chunk -> chunk.size() > 0)
                .toList();
    }

    /** Returns the languages of a hundredth or more of the posts that have a label. */
    List<String> commonLanguages() {
        Map<String, Long> counts = select(label -> label != Sentiment.UNKNOWN).stream()
                .map(chunk -> LanguageColumn.fillIn(chunk.tweets(), List.of()))
                .flatMap(tweets -> IntStream.range(0, tweets.size())
                        .mapToObj(row -> Languages.codeOf(tweets.get(Field.LANG, row))))
                .collect(groupingBy(code -> code, counting()));
        long least = count() / 100;
        return counts.entrySet().stream()
                .filter(each -> each.getKey().length() == 2 && each.getValue() > least)
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** Returns only the posts that have a label, and drops any teacher's probabilities. */
    LabelledTweets labelledOnly() {
        Predicate<Sentiment> known = label -> label != Sentiment.UNKNOWN;
        return of(select(known), labels().filter(known).toList());
    }

    /** Returns the number of posts that have a label. */
    long count() {
        return labels().filter(label -> label != Sentiment.UNKNOWN).count();
    }

    LabelledTweets part(double share, long seed, boolean others) {
        return new LabelledTweets(
                chunks,
                files.stream().map(file -> file.part(share, seed, others)).toList());
    }
}
