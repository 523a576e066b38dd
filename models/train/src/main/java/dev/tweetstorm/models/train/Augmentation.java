package dev.tweetstorm.models.train;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;

/** Draws tweets from a corpus, with random changes that reduce overfitting. Only one thread may use it. */
final class Augmentation {
    /** A link says more about how a corpus was collected than about the post. */
    private static final double LINK_DROPOUT = 0.4;

    private static final double DROPOUT = 0.1;
    private static final double SPLICED = 0.7;

    /** A language with less than this share of the full rows is drawn twice as often. */
    private static final double RARE = 0.05;

    private final Corpus corpus;
    private final SplittableRandom random;
    private final Shuffler full;
    private final Shuffler polar;

    Augmentation(Corpus corpus, SplittableRandom random) {
        this.corpus = corpus;
        this.random = random;
        Map<Integer, Long> rows = Arrays.stream(corpus.full).boxed().collect(groupingBy(corpus::language, counting()));
        full = new Shuffler(
                Arrays.stream(corpus.full)
                        .flatMap(row -> IntStream.generate(() -> row)
                                .limit(rows.getOrDefault(corpus.language(row), 0L) < RARE * corpus.full.length ? 2 : 1))
                        .toArray(),
                random);
        polar = new Shuffler(corpus.polar, random);
    }

    /** Returns a minibatch of full rows, with the targets of {@link Corpus#target}. */
    Minibatch full(int size, double balance) {
        int[] rows = full.draw(size);
        Minibatch minibatch = Minibatch.of(withDropout(rows), corpus.classes);
        for (int i = 0; i < size; i++) {
            for (int k = 0; k < corpus.classes; k++) {
                minibatch.classes()[i * corpus.classes + k] = corpus.target(rows[i], k, balance);
            }
        }
        return minibatch;
    }

    Minibatch polar(int size, float weight) {
        int[] rows = polar.draw(size);
        Minibatch minibatch = Minibatch.of(withDropout(rows), corpus.classes);
        for (int i = 0; i < size; i++) {
            minibatch.polarity()[2 * i] = weight * (1 - corpus.positiveProbability(rows[i]));
            minibatch.polarity()[2 * i + 1] = weight * corpus.positiveProbability(rows[i]);
        }
        return minibatch;
    }

    /**
     * Returns synthetic tweets for the teachers to label. Most join the start of one full row to the end of another in the same
     * language.
     */
    List<int[]> synthetic(int size) {
        List<int[]> tweets = withDropout(Arrays.stream(full.draw(size))
                .boxed()
                .sorted(Comparator.comparing(corpus::language))
                .mapToInt(Integer::intValue)
                .toArray());
        for (int i = 0; i + 1 < size; i += 2) {
            if (random.nextDouble() < SPLICED) {
                int[] one = tweets.get(i);
                int[] other = tweets.get(i + 1);
                int cut = random.nextInt(one.length + 1);
                int otherCut = random.nextInt(other.length + 1);
                tweets.set(i, spliced(one, cut, other, otherCut));
                tweets.set(i + 1, spliced(other, otherCut, one, cut));
            }
        }
        return tweets;
    }

    private int[] spliced(int[] head, int end, int[] tail, int start) {
        int[] tweet = Arrays.copyOf(head, Math.min(corpus.maxLength, end + tail.length - start));
        System.arraycopy(tail, start, tweet, end, tweet.length - end);
        return tweet.length == 0 ? head : tweet;
    }

    /** Returns a random part of a post that is too long for the network. The part has the post's first target, if there is one. */
    private int[] shortened(int[] post) {
        int spare = post.length - corpus.maxLength;
        if (spare <= 0) {
            return post;
        }
        int target = ArrayUtils.indexOf(post, corpus.target);
        int from = target < 0
                ? random.nextInt(spare + 1)
                : random.nextInt(Math.max(0, target - corpus.maxLength + 1), Math.min(spare, target) + 1);
        return Arrays.copyOfRange(post, from, from + corpus.maxLength);
    }

    private List<int[]> withDropout(int[] rows) {
        List<int[]> tweets = new ArrayList<>(rows.length);
        for (int row : rows) {
            int[] tweet = shortened(corpus.tweet(row));
            int kept = 0;
            for (int token : tweet) {
                if (token == corpus.target || random.nextDouble() >= (token == corpus.link ? LINK_DROPOUT : DROPOUT)) {
                    tweet[kept++] = token;
                }
            }
            tweets.add(Arrays.copyOf(tweet, Math.max(1, kept)));
        }
        return tweets;
    }
}
