package dev.tweetstorm.models.train;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Labelled tweets as token ids, divided into full and polar rows. Any thread may read it. */
final class Corpus {
    private static final int MIN_TWEETS = 20;

    final int classes;
    final int maxLength;
    final TokenIds tokens;

    /** This is the id of the link token, or the padding id. */
    final int link;

    /** This is the id of the token for a target, or the padding id. */
    final int target;

    /** These rows come from files that use every class. */
    final int[] full;

    /** These rows come from files with no neutral tweet, when other files have some. Their labels give only the polarity. */
    final int[] polar;

    private final int[] labels;

    /** This rows × classes array holds a teacher's probabilities, or for a hard label the weight that balances the classes. */
    private final float[] targets;

    private final BitSet teacherLabelled = new BitSet();
    private final int[] languages;

    Corpus(ModelCard card, Vocabulary vocabulary, List<Labelled> files) {
        classes = card.labels().size();
        maxLength = card.maxLength();
        link = vocabulary.idOf(TokenRules.LINK);
        target = vocabulary.idOf(TokenRules.TARGET);
        tokens = TokenIds.join(texts(files).parallelStream()
                .map(tweets -> card.encode(vocabulary, tweets))
                .toList());
        labels = files.stream()
                .flatMap(file -> file.labels().stream())
                .mapToInt(card.labels()::indexOf)
                .toArray();
        boolean anyFull = files.stream().anyMatch(file -> file.labels().containsAll(card.labels()));
        BitSet isPolar = new BitSet();
        targets = new float[labels.length * classes];
        int first = 0;
        for (Labelled file : files) {
            isPolar.set(first, first + file.labels().size(), classes == 3 && anyFull && isPolar(file));
            for (int row = 0; file.hasTeacherLabels() && row < file.labels().size(); row++) {
                teacherLabelled.set(first + row);
                for (int k = 0; k < classes; k++) {
                    targets[(first + row) * classes + k] =
                            file.probabilities()[3 * row + card.labels().get(k).ordinal()];
                }
            }
            first += file.labels().size();
        }
        full = usable().filter(row -> !isPolar.get(row)).toArray();
        polar = usable().filter(isPolar::get).toArray();
        if (full.length < MIN_TWEETS) {
            throw new UserException("training needs at least " + MIN_TWEETS
                    + " labelled tweets with words that recur, and there are " + full.length);
        }
        languages = texts(files).stream()
                .flatMapToInt(tweets -> IntStream.range(0, tweets.size()).map(row -> languageOf(tweets, row)))
                .toArray();
        balanceClasses();
    }

    /** Classes are balanced within each language, as one may be all complaints and another all praise. */
    private void balanceClasses() {
        Map<Integer, int[]> counts = new HashMap<>();
        int[] certain =
                Arrays.stream(full).filter(row -> !teacherLabelled.get(row)).toArray();
        Arrays.stream(certain)
                .forEach(row -> counts.computeIfAbsent(languages[row], language -> new int[classes])[labels[row]]++);
        for (int row : certain) {
            int[] own = requireNonNull(counts.get(languages[row]));
            targets[row * classes + labels[row]] = (float) Arrays.stream(own).sum() / classes / own[labels[row]];
        }
    }

    /** A post with no language counts as English. */
    private static int languageOf(Tweets tweets, int row) {
        return (tweets.column(Field.LANG).length(row) == 0 ? "en" : Languages.codeOf(tweets.get(Field.LANG, row)))
                .hashCode();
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

    /**
     * Returns a full row's target for a class. A {@code balance} of 1 weighs the classes of hard labels equally, and 0 weighs the
     * tweets equally.
     */
    float target(int row, int k, double balance) {
        float target = targets[row * classes + k];
        return teacherLabelled.get(row) || target == 0 ? target : (float) Math.pow(target, balance);
    }

    /** Returns the probability that a polar row is positive. */
    float positiveProbability(int row) {
        return teacherLabelled.get(row) ? targets[(row + 1) * classes - 1] : Integer.signum(labels[row]);
    }

    /** Returns a key that is equal for rows of the same language. */
    int language(int row) {
        return languages[row];
    }

    int size() {
        return full.length + polar.length;
    }

    int[] tweet(int row) {
        return Arrays.copyOfRange(tokens.ids(), tokens.offsets()[row], tokens.offsets()[row + 1]);
    }
}
