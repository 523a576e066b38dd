package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.Draft;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The shape in which one tool writes its table, where the usual names of columns do not say all.
 *
 * @param matches is given the cells of a line that may be the first of the table
 * @param columns their names, if the table has no header
 * @param mend changes a post that has been read, given the row's cell for each role
 */
record TableFormat(
        Predicate<List<String>> matches, List<String> columns, BiConsumer<Draft, Function<Role, String>> mend) {
    static final TableFormat PLAIN = new TableFormat(cells -> true, List.of(), (post, cells) -> {});

    private static final List<TableFormat> ALL =
            List.of(new TableFormat(Sentiment140::isRow, Sentiment140.COLUMNS, Sentiment140::mend));

    static Optional<TableFormat> of(List<String> cells) {
        return ALL.stream().filter(format -> format.matches.test(cells)).findFirst();
    }
}
