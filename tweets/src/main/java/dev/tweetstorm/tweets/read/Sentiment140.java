package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import java.util.List;
import java.util.function.Function;

/** The six columns of Sentiment140, which have no header. */
final class Sentiment140 {
    static final List<String> COLUMNS = List.of("label", "id", "date", "query", "author", "text");

    private Sentiment140() {}

    static boolean isRow(List<String> cells) {
        return cells.size() >= COLUMNS.size()
                && Labels.SENTIMENT140.containsKey(cells.get(0))
                && cells.get(1).matches("\\d[\\d.,E+]*")
                && cells.stream().skip(COLUMNS.size()).allMatch(String::isEmpty);
    }

    static void mend(Draft post, Function<Role, String> cells) {
        // The original download, which alone has dates, also has Twitter's escaping.
        if (!cells.apply(Role.DATE).isBlank()) {
            post.set(Field.TEXT, Entities.decode(cells.apply(Role.TEXT)));
        }
        if (post.has(Field.LABEL)) {
            post.set(
                    Field.LABEL,
                    Labels.SENTIMENT140
                            .getOrDefault(cells.apply(Role.LABEL).strip(), Sentiment.UNKNOWN)
                            .label());
        }
    }
}
