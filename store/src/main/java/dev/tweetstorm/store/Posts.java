package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.Checks;
import dev.tweetstorm.store.layout.Conditions;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.PostKey;
import dev.tweetstorm.store.layout.Selection;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.layout.Views;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.model.TimeSpans;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Retweets;
import dev.tweetstorm.tweets.Verdict;
import dev.tweetstorm.tweets.read.Role;
import dev.tweetstorm.tweets.text.HtmlEntities;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The stored posts, each once. */
public record Posts(Dataverse dataverse) {
    /** A row of a folded list has the number of posts with its text under this name. */
    public static final String IDENTICAL = "identical";

    /** Such a row has this, as true, if the span was too long to count them all. */
    public static final String AT_LEAST = "identicalAtLeast";

    /**
     * @param text with its HTML entities decoded
     * @param sentiment towards the topic of the list, if that has one, as the score is
     * @param time its own or else its arrival, in milliseconds since the epoch
     * @param url its address on the web, if that is known
     * @param ranking the count by which a list is ordered, such as its likes, or else 0
     * @param checked the label that a person gave it, if any did
     * @param key as a {@link CheckedPost} has it
     * @param identical how many posts of a list have its text, or at least have it
     */
    public record Post(
            String id,
            String text,
            @Nullable String author,
            String sentiment,
            double score,
            long time,
            boolean undated,
            boolean retweet,
            @Nullable String url,
            long ranking,
            long identical,
            boolean identicalAtLeast,
            String key,
            @Nullable String checked,
            Map<String, String> annotations) {
        /** Makes a post that has no address, and stands for itself alone. */
        public Post(
                String id,
                String text,
                @Nullable String author,
                String sentiment,
                double score,
                long time,
                boolean retweet) {
            this(id, text, author, sentiment, score, time, false, retweet, null, 0, 1, false, "", null, Map.of());
        }

        static Post of(StoredPost row, Order order, @Nullable String topic) {
            Verdict verdict = row.verdictOn(topic);
            return new Post(
                    row.get(Field.ID),
                    HtmlEntities.decode(row.get(Field.TEXT)),
                    StringUtils.defaultIfEmpty(row.get(Field.AUTHOR), null),
                    verdict.sentiment().label(),
                    verdict.score() / 10_000.0,
                    row.time(),
                    row.isUndated(),
                    Retweets.isOne(row::get),
                    StringUtils.defaultIfEmpty(Role.URL.clean(row.get(Field.URL)), null),
                    order.isByCount() ? row.fields.path(order.column).asLong() : 0,
                    row.fields.path(IDENTICAL).asLong(1),
                    row.fields.has(AT_LEAST),
                    new Checks(row).key(),
                    Optional.ofNullable(new Checks(row).label())
                            .map(CheckedLabel::word)
                            .orElse(null),
                    row.annotations());
        }

        public Post shortened(int characters) {
            return new Post(
                    id,
                    Utf8.shortened(text, characters),
                    author,
                    sentiment,
                    score,
                    time,
                    undated,
                    retweet,
                    url,
                    ranking,
                    identical,
                    identicalAtLeast,
                    key,
                    checked,
                    annotations);
        }

        public Post standingFor(long posts, boolean atLeast) {
            return new Post(
                    id,
                    text,
                    author,
                    sentiment,
                    score,
                    time,
                    undated,
                    retweet,
                    url,
                    ranking,
                    posts,
                    atLeast,
                    key,
                    checked,
                    annotations);
        }
    }

    public record Author(String name, long posts, double mood) {}

    private static final List<String> POST = List.of(
            "id",
            "text",
            "author",
            "sentiment",
            "score",
            StoredPost.TIME,
            StoredPost.UNDATED,
            "retweetOf",
            "url",
            "towards",
            "checked",
            "annotations");

    private static final List<String> SCORE = Stream.concat(
                    Stream.of("sentiment", "score", StoredPost.TIME, StoredPost.UNDATED, "model"),
                    Stream.concat(
                                    Stream.of(
                                            Field.TEXT, Field.RETWEET_OF, Field.TOPICS, Field.TOWARDS, Field.EXCLUDED),
                                    Field.COUNTS.stream())
                            .map(field -> field.key))
            .toList();

    /** A sample that would read more than this share of the records reads them all, and so gives exact counts. */
    private static final double MOST_SAMPLED = 0.33;

    private static final int WIDENING = 16;

    /** Some posts, and the share of all that they are. */
    public record Sample(List<Post> posts, double share) {}

    /** A corpus's posts. Its times have a Z. */
    public record Summary(String corpus, long posts, String earliest, String latest, List<String> models) {}

    public enum Order {
        NEWEST(StoredPost.TIME, true),
        OLDEST(StoredPost.TIME, false),
        POSITIVE("score", true),
        NEGATIVE("score", false),
        LIKES(Field.LIKES.key, true),
        REPOSTS(Field.REPOSTS.key, true),
        REPLIES(Field.REPLIES.key, true),
        FOLLOWERS(Field.FOLLOWERS.key, true);

        public final String column;
        final boolean highestFirst;

        Order(String column, boolean highestFirst) {
            this.column = column;
            this.highestFirst = highestFirst;
        }

        boolean isByTime() {
            return column.equals(StoredPost.TIME);
        }

        boolean isByScore() {
            return column.equals("score");
        }

        public boolean isByCount() {
            return Field.COUNTS.stream().anyMatch(field -> field.key.equals(column));
        }
    }

    /** Returns the first posts in an order, with one for all that have the same text. */
    public List<Post> first(Filter filter, Order order, int limit) throws IOException {
        List<Post> posts = new ArrayList<>();
        new PostReader(dataverse, filter)
                .firstTexts(POST, order, limit, row -> posts.add(Post.of(new StoredPost(row), order, filter.topic)));
        return posts;
    }

    /** Gives posts as the view Tweets has them. */
    public void search(Filter filter, Order order, long limit, Consumer<JsonNode> out) throws IOException {
        new PostReader(dataverse, filter).first(Views.COLUMNS, order, limit, row -> out.accept(shown(row)));
    }

    /** Does the same, but gives one post for all that have the same text, with {@link #IDENTICAL}. */
    public void searchFolded(Filter filter, Order order, int limit, Consumer<JsonNode> out) throws IOException {
        new PostReader(dataverse, filter).firstTexts(Views.COLUMNS, order, limit, row -> out.accept(shown(row)));
    }

    private static ObjectNode shown(ObjectNode row) {
        ObjectNode shown = row.objectNode();
        Stream.concat(Field.NAMES.stream(), Stream.of(IDENTICAL, AT_LEAST))
                .filter(row::has)
                .forEach(name -> shown.set(name, row.get(name)));
        return shown;
    }

    /** Gives what figures are counted from, for each of a filter's posts. With it comes the post, which has at least these fields. */
    public void forEach(Filter filter, List<Field> fields, BiConsumer<PostScore, Searchable> out) throws IOException {
        new PostReader(dataverse, filter)
                .forEach(
                        Stream.concat(SCORE.stream(), fields.stream().map(field -> field.key))
                                .toList(),
                        post -> out.accept(post.score(""), post));
    }

    /** Gives each of a filter's posts with what people have said of it. With it comes the post, which has at least these fields. */
    public void forEachWithLabel(Filter filter, List<Field> fields, BiConsumer<CheckedPost, Searchable> out)
            throws IOException {
        new PostReader(dataverse, filter)
                .forEach(withLabels(fields), post -> out.accept(new Checks(post).read(), post));
    }

    /** Does the same for a random share of the records if the posts are far more than are wanted, and returns that share. */
    public double forSomeWithLabel(
            Filter filter, List<Field> fields, int wanted, long seed, BiConsumer<CheckedPost, Searchable> out)
            throws IOException {
        PostReader reader = new PostReader(dataverse, filter);
        double share = (double) wanted / (double) Math.max(1, reader.selection.mostPosts());
        if (share > MOST_SAMPLED) {
            forEachWithLabel(filter, fields, out);
            return 1;
        }
        Set<String> columns = reader.matcher.columnsWith(withLabels(fields));
        double from = new SplittableRandom(seed).nextInt((int) (1 / share)) * share;
        reader.forEach(
                reader.selection.sample(columns, from, from + share),
                columns,
                post -> out.accept(new Checks(post).read(), post));
        return share;
    }

    private static List<String> withLabels(List<Field> fields) {
        return Stream.of(
                        SCORE,
                        List.of("id", "lang", "checked", Checks.DRAWN, Checks.RECORD),
                        fields.stream().map(field -> field.key).toList())
                .flatMap(List::stream)
                .toList();
    }

    /**
     * Returns all of a filter's posts if they are few, and otherwise about as many as are wanted, from a random share of the records.
     *
     * @param without a topic whose posts are left out
     * @param taken says which posts count
     */
    public Sample sample(Filter filter, @Nullable String without, Predicate<Post> taken, int wanted)
            throws IOException {
        PostReader reader = new PostReader(dataverse, filter);
        Set<String> columns = reader.matcher.columnsWith(POST);
        columns.add(Field.TOPICS.key);
        long most = reader.selection.mostPosts();
        Map<List<String>, Post> posts = new LinkedHashMap<>();
        double share = 0;
        for (int read = 0; most > 0 && share < 1 && posts.size() < wanted * 0.6 && read < 8 * wanted; ) {
            double wider = share == 0
                    ? wanted / (double) most
                    : share * Math.min(WIDENING, wanted / Math.max(1.0, posts.size()));
            wider = wider > MOST_SAMPLED ? 1 : wider;
            List<Post> more = new ArrayList<>();
            reader.forEach(reader.selection.sample(columns, share, wider), columns, post -> {
                if (without == null || !post.topics().contains(without)) {
                    more.add(Post.of(post, Order.NEWEST, filter.topic));
                }
            });
            more.stream().filter(taken).forEach(post -> posts.putIfAbsent(List.of(post.id, plain(post.text)), post));
            read += more.size();
            share = wider;
        }
        return new Sample(List.copyOf(posts.values()), most == 0 ? 1 : share);
    }

    /** Returns a text as it is compared, which is with its HTML entities decoded. */
    public static String plain(String text) {
        return PostKey.plain(text);
    }

    /** Gives the scores of a corpus's merged posts in some spans, which is far quicker than reading the posts. */
    public void forEachScore(String corpus, TimeSpans spans, Consumer<PostScore> out) throws IOException {
        new Selection(dataverse, Filter.of(corpus))
                .forEachScore(spans.inSteps(1, TimeSpans.FIRST_TIME, TimeSpans.LAST_TIME), out);
    }

    /** Returns those with the most posts. */
    public List<Author> authors(Filter filter, int limit) throws IOException {
        PostReader reader = new PostReader(dataverse, filter);
        List<String> columns = List.of("author", "sentiment", "score", "towards");
        if (!reader.matcher.takesAll()) {
            AuthorCounts authors = new AuthorCounts();
            reader.forEach(columns, post -> authors.add(post.get(Field.AUTHOR), post.verdictOn(filter.topic)));
            return authors.mostActive(limit);
        }
        Selection.Rows posts = reader.selection.posts(columns);
        return dataverse.list(
                "SELECT min(p.author) AS name, count(*) AS posts, if_null(avg(CASE WHEN p.sentiment != 'unknown' THEN "
                        + new Conditions(filter).onTopic("p", "score") + " END), 0) AS mood FROM "
                        + posts.sql()
                        + " p WHERE p.author IS KNOWN GROUP BY ltrim(lower(p.author), '@') AS plain ORDER BY posts DESC, name LIMIT "
                        + limit + ";",
                posts.parameters(),
                Duration.ZERO,
                Author.class);
    }

    /** Returns whether a filter's span is short enough for its posts to be counted at once. */
    public boolean areFew(Filter filter) throws IOException {
        return new Selection(dataverse, filter).hasAtMost(PostReader.MOST_SLICES_COUNTED);
    }

    public long count(Filter filter) throws IOException {
        PostReader reader = new PostReader(dataverse, filter);
        if (!reader.matcher.takesAll()) {
            AtomicLong count = new AtomicLong();
            reader.forEach(List.of(), post -> count.incrementAndGet());
            return count.get();
        }
        Selection.Rows posts = reader.selection.posts(List.of("id"));
        return dataverse
                .list(
                        "SELECT VALUE count(*) FROM " + posts.sql() + " p;",
                        posts.parameters(),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    /** Returns how many of a run's posts were new to their corpus, if that is known. It is right once the corpus is settled. */
    public OptionalLong firstStoredBy(String corpus, String run) throws IOException {
        return LongStream.of(CorpusState.of(dataverse, corpus).newPosts.getOrDefault(run, 0L))
                .filter(posts -> posts >= 0)
                .findAny();
    }

    /** Returns a summary of the merged posts of each corpus that has any. */
    public List<Summary> summaries() throws IOException {
        Selection.Rows counts = new Selection(dataverse, Filter.of(null)).counts();
        return dataverse.list(
                "SELECT corpus, sum(g.posts) AS posts, to_string(datetime_from_unix_time_in_ms(min(g.earliest))) || 'Z' AS earliest,"
                        + " to_string(datetime_from_unix_time_in_ms(max(g.latest))) || 'Z' AS latest, array_sort(array_distinct(array_flatten(array_agg(g.models), 1))) AS models"
                        + " FROM (SELECT corpus, models, sum(r.posts) AS posts, min(r.earliest) AS earliest, max(r.latest) AS latest FROM "
                        + counts.sql()
                        + " r GROUP BY r.corpus AS corpus, r.models AS models) g GROUP BY g.corpus AS corpus;",
                counts.parameters(),
                Duration.ZERO,
                Summary.class);
    }

    /** Returns whether any post has this kept field. */
    public boolean hasKept(String field) throws IOException {
        return !dataverse
                .list(
                        "SELECT VALUE 1 FROM TweetBatches b UNNEST b.tweets t WHERE t.extra.`" + field.replace("`", "")
                                + "` IS NOT MISSING LIMIT 1;",
                        Map.of(),
                        Duration.ZERO,
                        Integer.class)
                .isEmpty();
    }
}
