package dev.tweetstorm.store;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.StoredPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.upkeep.Rescorer;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.topology.TestDatabase;
import dev.tweetstorm.trends.Recount;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Random loads, overlaps, deletes, rescores, changes of topics and kills, on a real AsterixDB, beside a plain model in memory. */
@Timeout(400)
class CorpusIT {
    private static final long START = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();
    private static final long HOUR = 3_600_000;
    private static final int STATEMENTS_THAT_NOTE_A_DELETE = 3;
    private static final List<String> WORDS = List.of("tea", "cake", "rain", "bus");

    /** A post as it should be. */
    private static final class Expected {
        String text;
        Long createdAt;
        long arrivedAt;
        String author;
        String model;
        final Map<String, Integer> extra = new TreeMap<>();

        long time() {
            return createdAt == null ? arrivedAt : createdAt;
        }
    }

    private final TestDatabase db = new TestDatabase();
    private final Map<String, Expected> posts = new TreeMap<>();
    private final Set<String> topics = new TreeSet<>();
    private final Settings settings =
            db.settings("http").with(Map.of("trends.interval", "1h", "asterixdb.tweets-per-record", "7"));
    private Random random;
    private long clock = System.currentTimeMillis() + HOUR;

    private static Scores scores(String model, Tweets tweets) {
        Scores scores = new Scores(new byte[tweets.size()], new float[tweets.size()]);
        for (int row = 0; row < tweets.size(); row++) {
            scores.scores()[row] = score(model, tweets.get(Field.ID, row));
            scores.sentiments()[row] =
                    (byte) (scores.scores()[row] < 0 ? Sentiment.NEGATIVE : Sentiment.POSITIVE).ordinal();
        }
        return scores;
    }

    private static float score(String model, String id) {
        return (Math.floorMod((id + model).hashCode(), 9) - 4) / 4f;
    }

    private void load(long seed) throws IOException {
        Random own = new Random(seed);
        String model = "m@" + own.nextInt(2);
        boolean dated = own.nextInt(3) > 0;
        boolean escaped = own.nextBoolean();
        String kept = List.of("", "stars", "likes").get(own.nextInt(3));
        clock += HOUR;
        List<ScoredChunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder(
                "test",
                InstantSource.fixed(Instant.ofEpochMilli(clock)),
                chunk -> chunks.add(new ScoredChunk(
                        chunk, UUID.randomUUID().toString(), model, "test", scores(model, chunk.tweets()))));
        int first = own.nextInt(100);
        for (int n : own.nextBoolean()
                ? IntStream.range(first, first + 60).toArray()
                : own.ints(60, 0, 160).toArray()) {
            String plain = WORDS.get(n % 4) + " & 😀 " + n;
            String text = escaped ? plain.replace("&", "&amp;") : plain;
            // Two posts share each id.
            Draft draft = new Draft().set(Field.ID, "" + n / 2).set(Field.TEXT, text);
            Expected post = posts.computeIfAbsent(n / 2 + " " + plain, key -> new Expected());
            post.arrivedAt = post.text == null ? clock : post.arrivedAt;
            post.text = post.text == null || !escaped ? text : post.text;
            post.model = model;
            if (dated) {
                post.createdAt = START + (n % 40) * 50L * HOUR + n + (seed % 5 == 0 ? HOUR : 0);
                post.author = "user" + n % 9;
                draft.createdAt(post.createdAt).set(Field.AUTHOR, post.author);
            }
            if (!kept.isEmpty()) {
                post.extra.put(kept, (int) seed);
                draft.set(Field.EXTRA, "{\"" + kept + "\":" + seed + "}");
            }
            builder.add(n, draft);
        }
        builder.flush();
        try (Sink sink = db.store.sinkOverHttp(settings, "run", Retry.FOREVER)) {
            sink.write(chunks);
        }
    }

    private interface Change {
        void on(Upkeep upkeep) throws IOException, InterruptedException;
    }

    /** Half of the time it is killed on its way. Returns whether it ended. */
    private boolean perhapsKilled(Change change) throws InterruptedException {
        return killedAfter(random.nextBoolean() ? random.nextInt(60) : Integer.MAX_VALUE, change);
    }

    private boolean killedAfter(int statements, Change change) throws InterruptedException {
        try {
            change.on(Recount.upkeep(CutOff.after(statements, db.client, db.dataverse)));
            return true;
        } catch (IOException e) {
            assertThat(e).hasMessage(CutOff.MESSAGE);
            return false;
        }
    }

    private void delete() throws Exception {
        Filter filter = new Filter();
        filter.ids = random.nextBoolean() ? List.of("" + random.nextInt(80), "" + random.nextInt(80)) : List.of();
        filter.authors = filter.ids.isEmpty() ? List.of("user" + random.nextInt(9)) : List.of();
        int statements = random.nextBoolean() ? random.nextInt(40) : Integer.MAX_VALUE;
        killedAfter(statements, upkeep -> upkeep.delete(filter));
        Recount.upkeep(db.store).catchUp(null, false);
        if (statements >= STATEMENTS_THAT_NOTE_A_DELETE) {
            posts.entrySet()
                    .removeIf(post -> filter.ids.contains(post.getKey().split(" ", -1)[0])
                            || filter.authors.contains("" + post.getValue().author));
        }
    }

    private void rescore() throws Exception {
        String model = "m@" + random.nextInt(3);
        while (!perhapsKilled(upkeep -> upkeep.rescore(
                "default",
                new Rescorer(
                        model,
                        null,
                        chunk -> new Rescorer.Judged(chunk.tweets(), scores(model, chunk.tweets())),
                        TargetScorer.WHOLE_POSTS,
                        () -> 0,
                        done -> {})))) {}
        posts.values().forEach(post -> post.model = model);
    }

    private void changeTopics() throws Exception {
        String word = WORDS.get(random.nextInt(4));
        boolean added = topics.add(word) || !topics.remove(word);
        db.store
                .corpora()
                .update(
                        "default",
                        corpus -> added
                                ? corpus.with(Settings.DEFAULTS.with(Map.of("topics." + word, word)))
                                : corpus.without(List.of(word)));
        perhapsKilled(upkeep -> upkeep.settle("default"));
    }

    private void assertPosts(String from, long start, long end) {
        assertThat(db.query("SELECT VALUE t FROM " + from + " t").stream().map(post -> List.of(
                                post.path("id").asText(),
                                post.path("text").asText(),
                                post.path("score").floatValue(),
                                post.path("model").asText(),
                                post.has("createdAt")
                                        ? StoredPost.millis(
                                                post.get("createdAt").asText())
                                        : 0,
                                post.path("author").asText("-"),
                                post.has("extra")
                                        ? new TreeMap<>(Dataverse.JSON.convertValue(
                                                post.get("extra"), new TypeReference<Map<String, Integer>>() {}))
                                        : Map.of())
                        .toString()))
                .containsExactlyInAnyOrderElementsOf(posts.entrySet().stream()
                        .filter(each -> each.getValue().time() >= start
                                && each.getValue().time() < end)
                        .map(each -> {
                            Expected post = each.getValue();
                            String id = each.getKey().split(" ", -1)[0];
                            return List.of(
                                            id,
                                            post.text,
                                            score(post.model, id),
                                            post.model,
                                            requireNonNullElse(post.createdAt, 0L),
                                            requireNonNullElse(post.author, "-"),
                                            post.extra)
                                    .toString();
                        })
                        .toList());
    }

    /** A repeat that is not yet merged shows only the values of its last copy, but it is there once. */
    private void assertEachPostOnce() {
        assertThat(db.strings("SELECT VALUE t.id || ' ' || replace(t.text, '&amp;', '&') FROM Tweets t"))
                .containsExactlyInAnyOrderElementsOf(posts.keySet());
    }

    /** Another command loads posts, and asks for all, between two statements of a pass. */
    private void loadDuringAPass() throws Exception {
        load(random.nextInt(1_000));
        Thread own = Thread.currentThread();
        AtomicInteger left = new AtomicInteger(random.nextInt(30));
        Recount.upkeep(CutOff.guarded(db.client, db.dataverse, () -> {
                    if (Thread.currentThread().equals(own) && left.getAndDecrement() == 0) {
                        load(random.nextInt(1_000));
                        assertEachPostOnce();
                    }
                }))
                .settle("default");
    }

    private void assertSearches() throws IOException {
        Filter filter = Filter.of("default");
        filter.query = WORDS.get(random.nextInt(4));
        assertThat(db.store.posts().first(filter, Posts.Order.NEWEST, 5).stream()
                        .map(Posts.Post::time))
                .containsExactlyElementsOf(posts.values().stream()
                        .filter(post -> post.text.startsWith(filter.query))
                        .map(Expected::time)
                        .sorted(Comparator.reverseOrder())
                        .limit(5)
                        .toList());
        assertThat(db.store.posts().summaries().stream()
                        .mapToLong(Posts.Summary::posts)
                        .sum())
                .isEqualTo(posts.size());
    }

    private void assertPosts() {
        assertPosts("Tweets", 0, Long.MAX_VALUE);
        long from = random.nextBoolean() ? START + random.nextInt(40) * 50L * HOUR : clock;
        assertPosts(
                "TweetsBetween('" + Instant.ofEpochMilli(from) + "', '" + Instant.ofEpochMilli(from + 401 * HOUR)
                        + "')",
                from,
                from + 401 * HOUR);
    }

    /** Most of the cuts divide an interval of the trends. */
    private void assertOverview() throws IOException {
        long[] cuts = LongStream.concat(
                        random.longs(4, 0, 40).map(step -> START + step * 50 * HOUR + random.nextInt(160)),
                        LongStream.of(START + 500 * HOUR))
                .distinct()
                .sorted()
                .toArray();
        List<Tally> parts = new Figures(db.store, db.store.corpora().get("default"))
                .overview(cuts)
                .topics()
                .get(0)
                .parts();
        for (int i = 0; i + 1 < cuts.length; i++) {
            long from = cuts[i];
            long to = cuts[i + 1];
            assertThat(parts.get(i).posts())
                    .isEqualTo(posts.values().stream()
                            .filter(post -> post.time() >= from && post.time() < to)
                            .count());
        }
    }

    private void assertTrendsAndTopics() {
        Map<String, double[]> expected = new TreeMap<>();
        posts.forEach((key, post) -> Stream.concat(
                        Stream.of("all"), topics.stream().filter(post.text::startsWith))
                .forEach(topic -> {
                    double[] sums = expected.computeIfAbsent(topic + " " + post.time() / HOUR, cell -> new double[2]);
                    sums[0]++;
                    sums[1] += score(post.model, key.split(" ", -1)[0]);
                }));
        List<JsonNode> rows =
                db.query("SELECT r.topic || ' ' || to_string(unix_time_from_datetime_in_ms(r.startsAt) DIV " + HOUR
                        + ") AS cell, r.`count` AS n, r.observed FROM Trends r");
        assertThat(rows.stream().map(row -> row.get("cell").asText()))
                .containsExactlyInAnyOrderElementsOf(expected.keySet());
        for (JsonNode row : rows) {
            double[] sums = expected.get(row.get("cell").asText());
            assertThat(row.get("n").asDouble()).isEqualTo(sums[0]);
            assertThat(row.get("observed").asDouble()).isCloseTo(sums[1] / sums[0], within(1e-4));
        }
        assertThat(db.count("Tweets t, t.topics name"))
                .isEqualTo(posts.values().stream()
                        .filter(post -> topics.stream().anyMatch(post.text::startsWith))
                        .count());
        assertThat(db.count("TweetLog t")).isEqualTo(posts.size());
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void postsAreRightAtEveryMomentAndTrendsAfterEachCommand(long seed) throws Exception {
        random = new Random(seed);
        db.store.corpora().update("default", corpus -> corpus.with(settings));
        Upkeep follower = Recount.upkeep(db.store);
        long lastLoad = 0;
        for (int step = 0; step < 20; step++) {
            switch (random.nextInt(9)) {
                case 0 -> delete();
                case 1 -> rescore();
                case 2 -> changeTopics();
                case 3 -> load(lastLoad);
                case 4 -> loadDuringAPass();
                default -> {
                    lastLoad = random.nextInt(1_000);
                    load(lastLoad);
                }
            }
            assertEachPostOnce();
            if (random.nextBoolean()) {
                perhapsKilled(upkeep -> upkeep.catchUp(null, false));
                assertEachPostOnce();
                follower.catchUp(null, false);
                assertPosts();
                assertSearches();
                assertTrendsAndTopics();
                assertOverview();
            }
        }
        follower.catchUp(null, true);
        List<JsonNode> followed = db.query("SELECT VALUE r FROM Trends r");
        follower.recount("default");
        assertThat(followed).isNotEmpty().containsExactlyInAnyOrderElementsOf(db.query("SELECT VALUE r FROM Trends r"));
    }

    private void write(String corpus, int from, int to) throws IOException {
        db.store.corpora().update(corpus, before -> before.with(settings));
        List<ScoredChunk> chunks = new ArrayList<>();
        ChunkBuilder builder = new ChunkBuilder(
                "test",
                InstantSource.system(),
                chunk -> chunks.add(new ScoredChunk(chunk, "w", "m@0", "test", scores("m@0", chunk.tweets()))));
        IntStream.range(from, to)
                .forEach(n -> builder.add(
                        n,
                        new Draft()
                                .set(Field.ID, "" + n)
                                .set(Field.TEXT, "word" + n)
                                .set(Field.AUTHOR, "user" + n % 1_000)));
        builder.flush();
        try (Sink sink =
                db.store.sinkOverHttp(db.settings("http").with(Keys.CORPUS, corpus), "run" + from, Retry.FOREVER)) {
            sink.write(chunks);
        }
    }

    @Test
    void repeatsIdsAndAuthorsAreFoundThroughTheIndexOfKeys() throws Exception {
        Upkeep upkeep = Recount.upkeep(db.store);
        for (int from : new int[] {0, 19_950, 39_950}) {
            write("default", from, from + 20_000);
            upkeep.settle("default");
            write("default", 1, 2);
            upkeep.settle("default");
        }
        assertThat(db.count("TweetKeys")).isPositive();
        assertThat(db.count("TweetLog")).isEqualTo(59_950);
        assertThat(db.store.posts().firstStoredBy("default", "run19950")).hasValue(19_950);
        Filter filter = new Filter();
        filter.authors = List.of("user7");
        assertThat(db.store.posts().count(filter)).isEqualTo(60);
        upkeep.delete(filter);
        Filter word = new Filter();
        word.query = "WORD12345";
        assertThat(db.store.posts().first(word, Posts.Order.OLDEST, 9))
                .extracting(Posts.Post::id)
                .containsExactly("12345");
        assertThat(db.count("TweetLog")).isEqualTo(59_890);
        assertThat(db.strings("SELECT VALUE sum(r.`count`) FROM Trends r")).containsExactly("59890");
    }

    @Test
    void aRescoreHoldsUpNoOtherCorpus() throws Exception {
        write("slow", 0, 10);
        write("other", 0, 10);
        AtomicLong counted = new AtomicLong();
        Recount.upkeep(db.store)
                .rescore(
                        "slow",
                        new Rescorer(
                                "m@1",
                                null,
                                chunk -> {
                                    assertDoesNotThrow(
                                            () -> Recount.upkeep(db.store).settle("other"));
                                    counted.set(db.count("Trends r WHERE r.corpus = 'other'"));
                                    return new Rescorer.Judged(chunk.tweets(), scores("m@1", chunk.tweets()));
                                },
                                TargetScorer.WHOLE_POSTS,
                                () -> 0,
                                done -> {}));
        assertThat(counted).hasValue(1);
    }

    @Test
    void deletesAtOnceAllTakeEffect() throws Exception {
        random = new Random(1);
        for (int seed = 0; seed < 8; seed++) {
            load(seed);
        }
        List<String> authors = List.of("user1", "user2", "user3", "user4");
        assertThat(posts.values()).anyMatch(post -> "user1".equals(post.author));
        ExecutorService commands = Executors.newCachedThreadPool();
        for (Future<?> each : commands.invokeAll(authors.stream()
                .<Callable<String>>map(author -> () -> {
                    Filter filter = new Filter();
                    filter.authors = List.of(author);
                    Recount.upkeep(db.store).delete(filter);
                    return author;
                })
                .toList())) {
            each.get();
        }
        commands.shutdown();

        posts.values().removeIf(post -> authors.contains("" + post.author));
        assertPosts();
    }

    @Test
    void aCopyThatArrivedBeforeADeleteStaysDeletedAndRetentionTakesWhatIsOld() throws Exception {
        random = new Random(1);
        Upkeep upkeep = Recount.upkeep(db.store);
        Filter filter = new Filter();
        filter.ids = IntStream.range(0, 40).mapToObj(Integer::toString).toList();
        upkeep.delete(filter);
        clock = System.currentTimeMillis() - 100 * HOUR;
        IntStream.range(0, 5).forEach(seed -> Uncheck.run(() -> load(seed)));
        upkeep.catchUp(null, false);

        assertThat(posts.keySet().removeIf(key -> filter.ids.contains(key.split(" ", -1)[0])))
                .isTrue();
        assertPosts();

        db.store.corpora().update("default", corpus -> corpus.with(settings)
                .retaining(Optional.of(Duration.ofDays(1))));
        upkeep.catchUp(null, false);
        assertThat(db.count("Tweets t")).isPositive().isEqualTo(posts.size());
        db.store.corpora().update("default", corpus -> corpus.retaining(Optional.of(Duration.ofMillis(1))));
        upkeep.catchUp(null, false);
        assertThat(db.count("Tweets t") + db.count("Trends r") + db.count("TweetSlices m"))
                .isZero();
    }
}
