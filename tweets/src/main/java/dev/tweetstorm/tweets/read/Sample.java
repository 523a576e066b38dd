package dev.tweetstorm.tweets.read;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The first rows of a file, by which its columns are judged. Each row has a stripped cell for each name. */
record Sample(List<String> names, List<List<String>> rows) {
    static final int MOST_ROWS = 500;

    /** Returns a column's cells, in which a missing value is empty. All cells of {@link Columns#NONE} are empty. */
    List<String> column(int place) {
        return rows.stream()
                .map(row -> place == Columns.NONE || Records.NO_VALUE.contains(row.get(place)) ? "" : row.get(place))
                .toList();
    }

    List<String> filled(int place) {
        return column(place).stream().filter(cell -> !cell.isEmpty()).toList();
    }

    /** Returns whether the column has values, and nine in ten of them pass the test. */
    boolean mostly(int place, Predicate<String> test) {
        List<String> filled = filled(place);
        int allowed = filled.size() / 10;
        return !filled.isEmpty()
                && filled.stream().filter(test.negate()).limit(allowed + 1L).count() <= allowed;
    }

    /** Returns the columns that have values and whose names fit the role: first the usual names, then those that fit by their parts. */
    List<Integer> candidates(Role role) {
        return IntStream.range(0, names.size())
                .filter(place ->
                        role.fit(names.get(place)) >= 0 && !filled(place).isEmpty())
                .boxed()
                .sorted(Comparator.comparingInt(place -> role.fit(names.get(place))))
                .toList();
    }
}
