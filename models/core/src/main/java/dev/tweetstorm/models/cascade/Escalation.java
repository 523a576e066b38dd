package dev.tweetstorm.models.cascade;

import static java.util.stream.Collectors.groupingBy;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Verdicts;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The first model's verdicts on some chunks, while the second's replace those of which it is least sure. */
public final class Escalation {
    private record Doubt(int chunk, int row, float confidence) {}

    private final Cascade cascade;
    private final List<Verdicts> verdicts;

    public Escalation(Cascade cascade, List<Verdicts> byFirst) {
        this.cascade = cascade;
        verdicts = byFirst.stream().map(this::copy).toList();
    }

    private Verdicts copy(Verdicts byFirst) {
        int size = byFirst.chunk().size();
        Verdicts copy = new Verdicts(
                byFirst.chunk(),
                new Scores(new byte[size], new float[size], new String[size]),
                new float[size * cascade.labels().size()]);
        for (int row = 0; row < size; row++) {
            take(cascade.first(), byFirst, row, copy, row);
        }
        return copy;
    }

    private void take(Model model, Verdicts from, int fromRow, Verdicts to, int toRow) {
        List<Sentiment> classes = cascade.labels();
        for (int k = 0; k < classes.size(); k++) {
            int own = model.labels().indexOf(classes.get(k));
            to.probabilities()[toRow * classes.size() + k] =
                    own < 0 ? 0 : from.probabilities()[fromRow * model.labels().size() + own];
        }
        to.scores().sentiments()[toRow] = from.scores().sentiments()[fromRow];
        to.scores().scores()[toRow] = from.scores().scores()[fromRow];
        to.scores().models()[toRow] = model.id();
    }

    /**
     * Has {@code second} label the least sure, up to {@code most}. A post in a language that only the second model knows comes first.
     *
     * @param second is given the chosen rows of every chunk, in ascending order
     */
    public List<Verdicts> relabel(long most, Function<List<int[]>, List<Verdicts>> second) {
        if (most <= 0) {
            return verdicts;
        }
        Map<Integer, List<Doubt>> chosen = doubts().stream()
                .sorted(Comparator.comparingDouble(Doubt::confidence))
                .limit(most)
                .collect(groupingBy(Doubt::chunk));
        List<int[]> rows = IntStream.range(0, verdicts.size())
                .mapToObj(chunk -> chosen.getOrDefault(chunk, List.of()).stream()
                        .mapToInt(Doubt::row)
                        .sorted()
                        .toArray())
                .toList();
        List<Verdicts> better = second.apply(rows);
        for (int chunk = 0; chunk < rows.size(); chunk++) {
            for (int i = 0; i < rows.get(chunk).length; i++) {
                if (better.get(chunk).scores().sentiment(i) != Sentiment.UNKNOWN) {
                    take(cascade.second(), better.get(chunk), i, verdicts.get(chunk), rows.get(chunk)[i]);
                }
            }
        }
        return verdicts;
    }

    private List<Doubt> doubts() {
        List<Doubt> doubts = new ArrayList<>();
        List<Sentiment> classes = cascade.labels();
        Map<String, Boolean> covered = new HashMap<>();
        for (int chunk = 0; chunk < verdicts.size(); chunk++) {
            Verdicts each = verdicts.get(chunk);
            for (int row = 0; row < each.chunk().size(); row++) {
                String language = each.chunk().tweets().get(Field.LANG, row);
                Sentiment label = each.scores().sentiment(row);
                if (!covered.computeIfAbsent(
                        language, tag -> Languages.covers(cascade.second().languages(), tag))) {
                    continue;
                }
                if (label != Sentiment.UNKNOWN) {
                    doubts.add(
                            new Doubt(chunk, row, each.probabilities()[row * classes.size() + classes.indexOf(label)]));
                } else if (!Languages.covers(cascade.first().languages(), language)) {
                    doubts.add(new Doubt(chunk, row, 0));
                }
            }
        }
        return doubts;
    }
}
