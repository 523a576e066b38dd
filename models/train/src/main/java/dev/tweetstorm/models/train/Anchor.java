package dev.tweetstorm.models.train;

import dev.tweetstorm.models.Engine;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Tweets;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Holds a model to its earlier verdicts while it learns from corrections, which alone would teach it that it is always wrong.
 *
 * @param weight how many texts with the model's own verdict it sees for each labelled one
 * @param posts some from the same source as the labels. Without any, it uses texts that are spliced from the labelled posts, and random words
 */
public record Anchor(double weight, List<Tweets> posts) {
    public static final Anchor NONE = new Anchor(0, List.of());

    /** With fewer, the class that most corrections take away from loses recall. With more, the model learns less. */
    private static final double FOR_EACH_CORRECTION = 8;

    private static final double SPLICED_SHARE = 0.9;
    private static final int LONGEST_PART = 15;
    private static final int COMMON_WORDS = 20_000;

    /** @param share that of the labels which are corrections. The other labels hold the model too, and must be able to teach it, so its square counts */
    public static Anchor forCorrections(double share, List<Tweets> posts) {
        return new Anchor(FOR_EACH_CORRECTION * share * share, posts);
    }

    /** Returns a maker of minibatches of a given size, which {@code before} labels. */
    IntFunction<Minibatch> minibatches(LstmModel before, Corpus corpus, SplittableRandom random) {
        Engine engine = before.openOnCpu().engine();
        TokenIds own = TokenIds.join(posts.stream().map(before::encode).toList());
        int[] usable = IntStream.range(0, own.size())
                .filter(row -> own.judgeable(row) && own.length(row) <= corpus.maxLength)
                .toArray();
        return size -> {
            Minibatch minibatch = Minibatch.of(
                    Stream.generate(() -> {
                                if (usable.length > 0) {
                                    int row = usable[random.nextInt(usable.length)];
                                    return Arrays.copyOfRange(own.ids(), own.offsets()[row], own.offsets()[row + 1]);
                                }
                                return random.nextDouble() < SPLICED_SHARE
                                        ? spliced(corpus, random)
                                        : words(before.vocabulary().size(), corpus.maxLength, random);
                            })
                            .limit(size)
                            .toList(),
                    corpus.classes);
            System.arraycopy(
                    engine.probabilities(List.of(minibatch.tokens())).get(0),
                    0,
                    minibatch.classes(),
                    0,
                    minibatch.classes().length);
            return minibatch;
        };
    }

    /** Joins parts of posts to the length of one, so that the model cannot tell these texts from the labelled ones by their length or words. */
    private static int[] spliced(Corpus corpus, SplittableRandom random) {
        int[] text = new int[Math.min(corpus.maxLength, anyPost(corpus, random).length)];
        for (int at = 0; at < text.length; ) {
            int[] post = anyPost(corpus, random);
            int from = random.nextInt(post.length);
            int length = Math.min(1 + random.nextInt(LONGEST_PART), Math.min(post.length - from, text.length - at));
            System.arraycopy(post, from, text, at, length);
            at += length;
        }
        return text;
    }

    private static int[] anyPost(Corpus corpus, SplittableRandom random) {
        return corpus.tweet(corpus.full[random.nextInt(corpus.full.length)]);
    }

    /** Ids are ranks, so by Zipf's law their logarithms are spread evenly. */
    private static int[] words(int vocabulary, int maxLength, SplittableRandom random) {
        return random.doubles(1 + random.nextInt(Math.min(maxLength, LONGEST_PART)))
                .mapToInt(each -> (int) Math.pow(Math.min(COMMON_WORDS, vocabulary), each))
                .toArray();
    }
}
