package dev.tweetstorm.trends;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.TrendRows;
import dev.tweetstorm.store.TrendSums;
import dev.tweetstorm.trends.filter.Mood;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** The sums of one corpus and one length of interval, as cells. Intervals are given by their numbers. */
public record Series(Store store, String corpus, long seconds) {
    /** The intervals of one stored block. */
    private static final int BLOCK = 120;

    public Series(Store store, Settings settings) {
        this(store, settings.get(Keys.CORPUS), settings.get(Keys.INTERVAL).toSeconds());
    }

    TrendSums sums() {
        return store.trendSums(corpus, seconds);
    }

    TrendRows.Row row(String topic, long interval, Cell cell, Mood estimate, long shed) {
        return new TrendRows.Row(
                corpus,
                topic,
                interval * seconds * 1_000,
                seconds,
                cell.count(),
                round(estimate.level().mean()),
                round(estimate.low()),
                round(estimate.high()),
                round(estimate.forecast().mean()),
                estimate.shift(),
                cell.models(),
                round(cell.mean()),
                cell.counts[0],
                cell.counts[1],
                cell.counts[2],
                shed,
                (double) cell.highest.value / Cell.UNITS,
                cell.highest.record,
                (double) -cell.lowest.value / Cell.UNITS,
                cell.lowest.record,
                cell.latest.record);
    }

    private static double round(double value) {
        return Math.rint(value * Cell.UNITS) / Cell.UNITS + 0.0;
    }

    /** The sums of all writers, by topic. There may be some beyond both ends. */
    Map<String, NavigableMap<Long, Cell>> cells(long from, long to) throws IOException {
        Map<String, NavigableMap<Long, Cell>> cells = new HashMap<>();
        for (TrendSums.Block block :
                sums().blocks(Math.floorDiv(from, BLOCK), Math.floorDiv(to - 1, BLOCK), Long.MAX_VALUE)) {
            Cell.addAll(block.cells(), cells.computeIfAbsent(block.topic(), topic -> new TreeMap<>()));
        }
        return cells;
    }

    /** Adds to a writer's sums. They count once its state has this epoch, and until then this can be done again. */
    void add(String writer, long epoch, Map<String, NavigableMap<Long, Cell>> cells) throws IOException {
        NavigableSet<Long> open = new TreeSet<>();
        cells.values().forEach(topic -> topic.keySet().forEach(interval -> open.add(Math.floorDiv(interval, BLOCK))));
        while (!open.isEmpty()) {
            Set<Long> group = open.headSet(open.first() + Math.max(1, 1_500 / cells.size()));
            Map<String, String> before = sums().blocks(open.first(), Collections.max(group), epoch).stream()
                    .filter(block -> block.writer().equals(writer))
                    .collect(toMap(
                            block -> block.topic() + " " + block.block(),
                            block -> block.epoch() >= epoch ? block.undo() : block.cells()));
            List<TrendSums.Block> blocks = new ArrayList<>();
            cells.forEach((topic, own) -> group.forEach(block -> {
                Map<Long, Cell> sums = new TreeMap<>(own.subMap(block * BLOCK, (block + 1) * BLOCK));
                if (!sums.isEmpty()) {
                    String undo = before.getOrDefault(topic + " " + block, "");
                    Cell.addAll(undo, sums);
                    blocks.add(
                            new TrendSums.Block(corpus, seconds, block, topic, writer, epoch, Cell.text(sums), undo));
                }
            }));
            sums().save(blocks);
            group.clear();
        }
    }
}
