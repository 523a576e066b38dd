package dev.tweetstorm.models.train;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Draws tweets from a corpus, each time changed a little so that none is learned by heart. For one thread. */
final class Drills {
    /** Whether a post has a link says more about how a corpus was collected than about the post. */
    private static final double LINK_DROPOUT = 0.4;

    private static final double DROPOUT = 0.1;
    private static final double SPLICED = 0.7;

    private final Corpus corpus;
    private final SplittableRandom random;
    private final Deck full;
    private final Deck polar;

    Drills(Corpus corpus, SplittableRandom random) {
        this.corpus = corpus;
        this.random = random;
        full = new Deck(corpus.full, random);
        polar = new Deck(corpus.polar, random);
    }

    /** Full rows with their labels. With {@code balance} 1 every class counts the same, and with 0 every tweet. */
    Lesson full(int size, double balance) {
        int[] rows = full.draw(size);
        Lesson lesson = Lesson.of(thinned(rows, DROPOUT), corpus.classes);
        for (int i = 0; i < size; i++) {
            lesson.classes()[i * corpus.classes + corpus.label(rows[i])] =
                    (float) Math.pow(corpus.balance(rows[i]), balance);
        }
        return lesson;
    }

    /** Polar rows with their labels. */
    Lesson polar(int size) {
        int[] rows = polar.draw(size);
        Lesson lesson = Lesson.of(thinned(rows, DROPOUT), corpus.classes);
        for (int i = 0; i < size; i++) {
            lesson.polarity()[2 * i + Integer.signum(corpus.label(rows[i]))] = 1;
        }
        return lesson;
    }

    /** New tweets in the style of the full rows, for teachers to label: most are the start of one and the end of another. */
    List<int[]> invented(int size) {
        List<int[]> tweets = thinned(full.draw(size), DROPOUT);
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

    private List<int[]> thinned(int[] rows, double dropout) {
        List<int[]> tweets = new ArrayList<>(rows.length);
        for (int row : rows) {
            int[] tweet = corpus.tweet(row);
            int kept = 0;
            for (int token : tweet) {
                if (random.nextDouble() >= (token == corpus.link ? LINK_DROPOUT : dropout)) {
                    tweet[kept++] = token;
                }
            }
            tweets.add(Arrays.copyOf(tweet, Math.max(1, kept)));
        }
        return tweets;
    }
}
