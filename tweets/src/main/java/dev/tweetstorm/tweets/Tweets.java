package dev.tweetstorm.tweets;

import dev.tweetstorm.tweets.text.Html;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.StringUtils;

/**
 * Tweets in flat arrays, so that a thousand of them cost a handful of objects.
 *
 * @param columns one per {@link Field}, in its order
 * @param createdAt milliseconds since the epoch, or {@link #NO_TIME}
 * @param positions where each stands in its source: a line number or an offset
 */
public record Tweets(List<TextColumn> columns, long[] createdAt, long[] positions) {
    public static final long NO_TIME = Long.MIN_VALUE;

    public int size() {
        return positions.length;
    }

    public TextColumn column(Field field) {
        return columns.get(field.ordinal());
    }

    /** Returns the texts as every model reads them, with no HTML entity and no tag. */
    public TextColumn plainTexts() {
        return Html.plain(column(Field.TEXT), size());
    }

    public String get(Field field, int row) {
        return column(field).get(row);
    }

    public List<String> topics(int row) {
        return column(Field.TOPICS).length(row) == 0
                ? List.of()
                : List.of(StringUtils.split(get(Field.TOPICS, row), ",[]\""));
    }

    /** Returns the bytes of heap that the arrays take. */
    public long footprint() {
        return 2L * Long.BYTES * size()
                + columns.stream().mapToLong(TextColumn::footprint).sum();
    }

    public Tweets with(Field field, TextColumn column) {
        List<TextColumn> changed = new ArrayList<>(columns);
        changed.set(field.ordinal(), column);
        return new Tweets(changed, createdAt, positions);
    }

    /** Returns these rows, which must be in ascending order. */
    public Tweets select(int[] rows) {
        if (rows.length == size()) {
            return this;
        }
        long[] times = new long[rows.length];
        long[] places = new long[rows.length];
        for (int i = 0; i < rows.length; i++) {
            times[i] = createdAt[rows[i]];
            places[i] = positions[rows[i]];
        }
        return new Tweets(columns.stream().map(column -> column.select(rows)).toList(), times, places);
    }
}
