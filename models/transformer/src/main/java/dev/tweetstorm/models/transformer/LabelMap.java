package dev.tweetstorm.models.transformer;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.models.Softmax;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/**
 * The sentiment that each of a model's outputs stands for. Several may stand for one, whose probability is then their sum.
 *
 * @param areIndependent whether each output has a probability of its own. A sentiment then has the highest of its outputs'
 */
record LabelMap(List<Sentiment> outputs, boolean areIndependent) {
    private static final Pattern NAMED =
            Pattern.compile("(?:(?:very|somewhat|slightly|strongly)[ _-]?)?(neg|neu|pos)(?:ative|tral|itive)?");

    /** @param given each LABEL=SENTIMENT, or just the sentiments in order */
    static LabelMap of(Config config, List<String> given) {
        List<String> labels = config.labels();
        config.requireClassifier();
        List<Optional<Sentiment>> meanings = IntStream.range(0, labels.size())
                .mapToObj(i -> fromOption(labels, i, given).or(() -> named(labels.get(i))))
                .toList();
        if (meanings.stream().anyMatch(Optional::isEmpty)) {
            boolean stars = labels.stream().allMatch(label -> label.matches("(?i)\\d( stars?)?"));
            boolean open =
                    labels.size() > 1 && (stars || labels.stream().allMatch(label -> label.matches("LABEL_\\d+")));
            throw config.refusal(
                    "has the labels " + listed(labels)
                            + (open
                                    ? "; say what they mean, as in --model-labels '" + example(labels) + "'"
                                    : ", which are not about sentiment. If they are, say what each means with --model-labels LABEL=SENTIMENT,..."));
        }
        List<Sentiment> outputs = meanings.stream().map(Optional::orElseThrow).toList();
        if (!outputs.containsAll(Sentiment.classes(2))) {
            throw config.refusal("needs both a negative and a positive label, and has " + listed(labels));
        }
        return new LabelMap(outputs, config.isMultiLabel());
    }

    /**
     * A label that already names a sentiment is overridden only by its name, because positions and numbers may be meant for another
     * model of the same command.
     */
    private static Optional<Sentiment> fromOption(List<String> labels, int output, List<String> given) {
        boolean isClear = named(labels.get(output)).isPresent();
        return IntStream.range(0, given.size())
                .filter(i -> given.get(i).contains("=")
                        ? Strings.CI.equalsAny(
                                StringUtils.substringBeforeLast(given.get(i), "=")
                                        .strip(),
                                labels.get(output),
                                isClear || labels.contains("1") ? null : Integer.toString(output))
                        : !isClear && i == output && given.size() == labels.size())
                .mapToObj(i -> named(given.get(i).substring(given.get(i).lastIndexOf('=') + 1))
                        .orElseThrow(() -> new UsageException(
                                "--model-labels takes negative, neutral and positive, not '" + given.get(i) + "'")))
                .findFirst();
    }

    private static Optional<Sentiment> named(String label) {
        Matcher word = NAMED.matcher(label.strip().toLowerCase(Locale.ROOT));
        return Sentiment.classes(3).stream()
                .filter(each -> word.matches() && each.label().startsWith(word.group(1)))
                .findFirst();
    }

    static String listed(List<String> labels) {
        return labels.stream().limit(30).collect(joining(", ", "", labels.size() > 30 ? " and more" : ""));
    }

    private static String example(List<String> labels) {
        return IntStream.range(0, Math.min(10, labels.size()))
                .mapToObj(i -> labels.get(i) + "="
                        + Sentiment.at(1 + Integer.signum(2 * i + 1 - labels.size()))
                                .label())
                .collect(joining(","));
    }

    List<Sentiment> classes() {
        return Sentiment.classesAmong(outputs);
    }

    /** Adds one post's probabilities to {@code out}, from {@code at} on. The logits are overwritten. */
    void add(float[] logits, int row, float[] out, int at) {
        List<Sentiment> classes = classes();
        if (!areIndependent) {
            Softmax.inPlace(logits, row * outputs.size(), 1, outputs.size());
        }
        for (int k = 0; k < outputs.size(); k++) {
            float value = logits[row * outputs.size() + k];
            float probability = areIndependent ? (float) (1 / (1 + Math.exp(-value))) : value;
            if (Float.isNaN(probability)) {
                throw new UserException("the model gives no number; its weights are damaged");
            }
            int place = at + classes.indexOf(outputs.get(k));
            out[place] = areIndependent ? Math.max(out[place], probability) : out[place] + probability;
        }
    }
}
