package dev.tweetstorm.store;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Conditions;
import dev.tweetstorm.store.layout.PostKey;
import dev.tweetstorm.store.layout.QueryMatcher;
import dev.tweetstorm.store.layout.Selection;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Reads the posts of one filter. The server narrows them down, and its query is matched here. It holds for one question. */
final class PostReader {
    /** Finding the first posts by their slices pays only if no more than this many are wanted. */
    private static final int MOST_RANKED = 20_000;

    /** All posts with the texts of a list are counted if its span has no more slices than this, which are some 200,000 posts. */
    static final int MOST_SLICES_COUNTED = 2_000;

    private static final int WIDENING = 20;

    final Selection selection;
    final QueryMatcher matcher;
    private final Dataverse dataverse;
    private final Filter filter;

    PostReader(Dataverse dataverse, Filter filter) throws IOException {
        this.dataverse = dataverse;
        this.filter = filter;
        selection = new Selection(dataverse, filter);
        matcher = new QueryMatcher(dataverse, filter);
    }

    /** Gives every post with at least these columns, in no order. */
    void forEach(Collection<String> columns, Consumer<StoredPost> out) throws IOException {
        Set<String> all = matcher.columnsWith(columns);
        forEach(selection.posts(all), all, out);
    }

    void forEach(Selection.Rows posts, Collection<String> columns, Consumer<StoredPost> out) throws IOException {
        dataverse.forEach(
                select(columns) + " FROM " + posts.sql() + " p;",
                posts.parameters(),
                Duration.ZERO,
                ObjectNode.class,
                row -> {
                    if (takes(row)) {
                        out.accept(new StoredPost(row));
                    }
                });
    }

    private static String select(Collection<String> columns) {
        return columns.stream().map(name -> "p.`" + name + "`").collect(joining(", ", "SELECT p.corpus, ", ""));
    }

    private boolean takes(ObjectNode row) {
        return matcher.takes(row.path("corpus").asText(), new StoredPost(row));
    }

    /** Gives the first posts in an order. */
    void first(Collection<String> columns, Posts.Order order, long limit, Consumer<ObjectNode> out) throws IOException {
        if (limit <= MOST_RANKED) {
            List<ObjectNode> rows = new ArrayList<>();
            readBest(columns, order, (int) limit, false, rows);
            rows.forEach(out);
        } else {
            AtomicLong given = new AtomicLong();
            Set<String> all = columnsFor(columns, order);
            readSorted(selection.posts(all), all, order, matcher.takesAll() ? limit : Long.MAX_VALUE, row -> {
                if (given.incrementAndGet() <= limit) {
                    out.accept(row);
                }
            });
        }
    }

    /** Gives the first post with each of the first texts, with the number of posts that have its text. */
    void firstTexts(Collection<String> columns, Posts.Order order, int limit, Consumer<ObjectNode> out)
            throws IOException {
        List<ObjectNode> rows = new ArrayList<>();
        boolean isWhole = readBest(columns, order, limit, true, rows);
        if (!isWhole && selection.hasAtMost(MOST_SLICES_COUNTED)) {
            Map<String, ObjectNode> byText =
                    rows.stream().collect(toMap(PostReader::textOf, row -> row.put(Posts.IDENTICAL, 0)));
            forEach(List.of(Field.TEXT.key), post -> Optional.ofNullable(byText.get(textOf(post.fields)))
                    .ifPresent(PostReader::countOneMore));
        } else if (!isWhole) {
            rows.forEach(row -> row.put(Posts.AT_LEAST, true));
        }
        rows.forEach(out);
    }

    private static String textOf(ObjectNode row) {
        return PostKey.plain(row.path(Field.TEXT.key).asText());
    }

    private static void countOneMore(ObjectNode row) {
        row.put(Posts.IDENTICAL, row.path(Posts.IDENTICAL).asLong() + 1);
    }

    private Set<String> columnsFor(Collection<String> columns, Posts.Order order) {
        Set<String> all = matcher.columnsWith(columns);
        all.addAll(List.of(Field.ID.key, Field.TEXT.key, StoredPost.TIME, order.column));
        all.addAll(order.isByScore() ? List.of("sentiment", Field.TOWARDS.key) : List.of());
        return all;
    }

    /** Fills {@code rows}, and returns whether it has read all posts to do so. */
    private boolean readBest(
            Collection<String> columns, Posts.Order order, int limit, boolean folds, List<ObjectNode> rows)
            throws IOException {
        Set<String> all = columnsFor(columns, order);
        AtomicBoolean isCut = new AtomicBoolean();
        Selection.Reader reader = posts -> {
            // The server sorts far more quickly with a limit, so it is asked for more only if too few of its rows are
            // taken.
            long asked = folds || !matcher.takesAll() ? WIDENING * (limit + 100L) : limit;
            do {
                rows.clear();
                Map<String, ObjectNode> byText = new HashMap<>();
                isCut.set(asked
                        == readSorted(posts, all, order, asked, row -> {
                            if (rows.size() < limit && (!folds || byText.putIfAbsent(textOf(row), row) == null)) {
                                rows.add(row);
                            }
                            Optional.ofNullable(folds ? byText.get(textOf(row)) : null)
                                    .ifPresent(PostReader::countOneMore);
                        }));
                asked = asked > MOST_RANKED ? Long.MAX_VALUE : asked * WIDENING;
            } while (isCut.get() && rows.size() < limit);
            return rows.isEmpty() || rows.size() < limit
                    ? OptionalLong.empty()
                    : OptionalLong.of(
                            order.isByScore()
                                    ? new StoredPost(rows.get(limit - 1))
                                            .verdictOn(filter.topic)
                                            .score()
                                    : rows.get(limit - 1).path(order.column).asLong());
        };
        if (order.isByCount() || limit > MOST_RANKED) {
            var unused = reader.read(selection.posts(all));
            return !isCut.get();
        }
        return selection.best(all, new Selection.Ranking(order.isByTime(), order.highestFirst), limit + 20, reader)
                && !isCut.get();
    }

    /** Returns how many rows the server has sent, whether or not they match. */
    private long readSorted(
            Selection.Rows posts, Collection<String> columns, Posts.Order order, long limit, Consumer<ObjectNode> out)
            throws IOException {
        String key = order.isByCount()
                ? "if_missing_or_null(p." + order.column + ", -1)"
                : order.isByScore() ? new Conditions(filter).onTopic("p", order.column) : "p." + order.column;
        String sql = select(columns) + " FROM " + posts.sql() + " p ORDER BY " + key
                + (order.highestFirst ? " DESC" : "") + (order.isByTime() ? "" : ", p.time") + ", p.id"
                + (limit < Integer.MAX_VALUE ? " LIMIT " + limit : "") + ";";
        AtomicLong sent = new AtomicLong();
        dataverse
                .client()
                .runTyped(
                        AsterixClient.Statement.typed(AsterixClient.use(dataverse.name()) + sql, posts.parameters()),
                        row -> {
                            sent.incrementAndGet();
                            if (takes((ObjectNode) row)) {
                                out.accept((ObjectNode) row);
                            }
                        },
                        warning -> {});
        return sent.get();
    }
}
