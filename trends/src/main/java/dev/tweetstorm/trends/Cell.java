package dev.tweetstorm.trends;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Sentiment;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.LongStream;

/** The sums over one topic's posts in one interval. Scores are in ten-thousandths, as they are stored, so the order of adding does not matter. */
final class Cell {
    static final double UNITS = 10_000;

    /** With few posts, the spread of their scores is taken to be nearly this, which is as much as it usually is. */
    private static final double USUAL_VARIANCE = 0.4;

    private static final int USUAL_POSTS = 4;

    /** A high value, and the TweetBatch record that has the post with it. No text is copied, so a delete leaves none behind. */
    static final class Peak {
        long value = Long.MIN_VALUE;
        String record = "";

        void offer(long candidate, String holder) {
            if (candidate >= value) {
                value = candidate;
                record = holder;
            }
        }
    }

    /** By the ordinal of {@link Sentiment}, without unknown. */
    final long[] counts = new long[3];

    final Peak highest = new Peak();

    /** Of the negated score. */
    final Peak lowest = new Peak();

    final Peak latest = new Peak();
    private long sum;
    private long squares;
    private String models = "";
    private String lastModel = "";

    void add(long time, Sentiment sentiment, long score, String model, String record) {
        counts[sentiment.ordinal()]++;
        sum += score;
        squares += score * score;
        highest.offer(score, record);
        lowest.offer(-score, record);
        latest.offer(time, record);
        if (!model.equals(lastModel)) {
            lastModel = model;
            addModels(model);
        }
    }

    private void addModels(String more) {
        models = models.isEmpty() || models.equals(more)
                ? more
                : String.join("+", new TreeSet<>(List.of((models + "+" + more).split("(?<=@\\w{1,64})\\+", -1))));
    }

    Cell plus(Cell other) {
        Cell both = new Cell();
        for (Cell cell : List.of(this, other)) {
            Arrays.setAll(both.counts, i -> both.counts[i] + cell.counts[i]);
            both.sum += cell.sum;
            both.squares += cell.squares;
            both.highest.offer(cell.highest.value, cell.highest.record);
            both.lowest.offer(cell.lowest.value, cell.lowest.record);
            both.latest.offer(cell.latest.value, cell.latest.record);
            both.addModels(cell.models);
        }
        return both;
    }

    long count() {
        return counts[0] + counts[1] + counts[2];
    }

    double mean() {
        return (double) sum / UNITS / (double) count();
    }

    double varianceOfMean() {
        double count = (double) count();
        double scatter = (double) squares / UNITS / UNITS - count * mean() * mean();
        return (scatter + USUAL_POSTS * USUAL_VARIANCE) / (count - 1 + USUAL_POSTS) / count;
    }

    /** All that scored its posts, in alphabetical order with + between. */
    String models() {
        return models;
    }

    /** A line for each cell, with its interval first. */
    static String text(Map<Long, Cell> cells) {
        StringBuilder text = new StringBuilder();
        cells.forEach((interval, cell) -> {
            LongStream.of(interval, cell.counts[0], cell.counts[1], cell.counts[2], cell.sum, cell.squares)
                    .forEach(number -> text.append(number).append(' '));
            List.of(cell.highest, cell.lowest, cell.latest).forEach(peak -> text.append(peak.value)
                    .append(' ')
                    .append(peak.record)
                    .append(' '));
            text.append(URLEncoder.encode(cell.models, UTF_8)).append('\n');
        });
        return text.toString();
    }

    /** Adds the cells of such a text to others. */
    static void addAll(String text, Map<Long, Cell> cells) {
        text.lines().forEach(line -> {
            Iterator<String> words = List.of(line.split(" ", -1)).iterator();
            long interval = Long.parseLong(words.next());
            Cell cell = new Cell();
            Arrays.setAll(cell.counts, i -> Long.parseLong(words.next()));
            cell.sum = Long.parseLong(words.next());
            cell.squares = Long.parseLong(words.next());
            List.of(cell.highest, cell.lowest, cell.latest)
                    .forEach(peak -> peak.offer(Long.parseLong(words.next()), words.next()));
            cell.models = URLDecoder.decode(words.next(), UTF_8);
            cells.merge(interval, cell, Cell::plus);
        });
    }
}
