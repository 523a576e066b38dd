package dev.tweetstorm.models.train;

import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Tokenizer;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.UserException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Labelled tweets as token ids, sorted by what their labels can teach. Any thread may read it. */
final class Corpus {
    private static final int MIN_TWEETS = 20;

    final int classes;
    final int maxLength;
    final TokenIds tokens;

    /** The id of a link, or the padding. */
    final int link;

    /** The rows from files that use every class. */
    final int[] full;

    /** The rows from files with no neutral tweet, where others have some. Such a label says only which way a tweet leans. */
    final int[] polar;

    private final int[] labels;
    private final int[] counts;

    Corpus(ModelCard card, Vocabulary vocabulary, List<Labelled> files) {
        classes = card.labels().size();
        maxLength = card.maxLength();
        link = vocabulary.idOf(TokenRules.LINK);
        tokens = TokenIds.join(texts(files).parallelStream()
                .map(tweets -> Tokenizer.encode(card, vocabulary, tweets))
                .toList());
        labels = files.stream()
                .flatMap(file -> file.labels().stream())
                .mapToInt(card.labels()::indexOf)
                .toArray();
        boolean anyFull = files.stream().anyMatch(file -> file.labels().containsAll(card.labels()));
        BitSet isPolar = new BitSet();
        int first = 0;
        for (Labelled file : files) {
            isPolar.set(first, first + file.labels().size(), classes == 3 && anyFull && isPolar(file));
            first += file.labels().size();
        }
        full = usable().filter(row -> !isPolar.get(row)).toArray();
        polar = usable().filter(isPolar::get).toArray();
        if (full.length < MIN_TWEETS) {
            throw new UserException("training needs at least " + MIN_TWEETS
                    + " labelled tweets with words that recur, and there are " + full.length);
        }
        counts = new int[classes];
        Arrays.stream(full).forEach(row -> counts[labels[row]]++);
    }

    private static boolean isPolar(Labelled file) {
        return file.labels().containsAll(Sentiment.classes(2)) && !file.labels().contains(Sentiment.NEUTRAL);
    }

    private IntStream usable() {
        return IntStream.range(0, labels.length).filter(row -> labels[row] >= 0 && tokens.judgeable(row));
    }

    static List<Tweets> texts(List<Labelled> files) {
        return files.stream().flatMap(file -> file.tweets().stream()).toList();
    }

    static List<Sentiment> classesOf(List<Labelled> files) {
        return Sentiment.classesAmong(files.stream()
                .flatMap(file -> file.labels().stream())
                .distinct()
                .toList());
    }

    int label(int row) {
        return labels[row];
    }

    /** The weight of a full row with which every class counts the same in all. */
    float balance(int row) {
        return (float) full.length / classes / counts[labels[row]];
    }

    int size() {
        return full.length + polar.length;
    }

    int[] tweet(int row) {
        return Arrays.copyOfRange(tokens.ids(), tokens.offsets()[row], tokens.offsets()[row + 1]);
    }
}
