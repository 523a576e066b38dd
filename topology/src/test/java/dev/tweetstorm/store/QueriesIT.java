package dev.tweetstorm.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Tally;
import dev.tweetstorm.search.PlainSearch;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.upkeep.Rescorer;
import dev.tweetstorm.topology.TestDatabase;
import dev.tweetstorm.trends.Recount;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Sink;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the topology's tagger, the store's tagging and the search of stored posts to the answers of a plain reference. */
class QueriesIT {
    private static final long START = Instant.parse("2024-03-01T00:00:00Z").toEpochMilli();

    private record Written(int id, long time, PlainSearch.Post post) {}

    private final TestDatabase db = new TestDatabase();
    private final Settings settings =
            db.settings("http").with(Map.of("trends.interval", "1h", "asterixdb.tweets-per-record", "5"));
    private final Random random = new Random(29);
    private final List<Written> posts = new ArrayList<>();

    /** Makes posts in no order of time, and tags them as the topology does. */
    private List<ScoredChunk> make(int count) throws IOException {
        List<ScoredChunk> chunks = new ArrayList<>();
        Tagger tagger = new Tagger(db.store.corpora().get("default").rules());
        ChunkBuilder builder = new ChunkBuilder("test", InstantSource.system(), chunk -> {
            Scores scores = new Scores(new byte[chunk.size()], new float[chunk.size()]);
            for (int row = 0; row < chunk.size(); row++) {
                String label =
                        posts.get((int) chunk.tweets().positions()[row]).post.sentiment();
                scores.sentiments()[row] =
                        (byte) Sentiment.labelled(label).orElseThrow().ordinal();
            }
            chunks.add(tagger.finish(
                    new ScoredChunk(tagger.tag(chunk, false), "w", "m@1", "test", scores),
                    false,
                    TargetScorer.WHOLE_POSTS));
        });
        for (int i = 0; i < count; i++) {
            Written written =
                    new Written(posts.size(), START + 60_000L * random.nextInt(300), PlainSearch.post(random));
            posts.add(written);
            Draft draft = new Draft().createdAt(written.time);
            Field.ALL.forEach(field -> draft.set(field, written.post.get(field)));
            builder.add(written.id, draft.set(Field.ID, "" + written.id));
        }
        builder.flush();
        return chunks;
    }

    private void store(List<ScoredChunk> chunks) throws IOException {
        try (Sink sink = db.store.sinkOverHttp(settings, "run", Retry.FOREVER)) {
            sink.write(chunks);
        }
    }

    private void change(UnaryOperator<Corpus> change) throws Exception {
        db.store.corpora().update("default", corpus -> change.apply(corpus.with(settings)));
        settle();
    }

    private void settle() throws Exception {
        Recount.upkeep(db.store).settle("default");
    }

    private List<Integer> expected(Predicate<Written> answer) {
        return posts.stream().filter(answer).map(Written::id).toList();
    }

    private List<Integer> found(String query) throws IOException {
        List<Integer> ids = new ArrayList<>();
        db.store
                .posts()
                .search(
                        Filter.of("default").matching(query),
                        Posts.Order.OLDEST,
                        Long.MAX_VALUE,
                        post -> ids.add(post.path("id").asInt()));
        return ids.stream().sorted().toList();
    }

    private List<Integer> stored(String condition) {
        return db.strings("SELECT VALUE t.id FROM Tweets t WHERE " + condition).stream()
                .map(Integer::valueOf)
                .sorted()
                .toList();
    }

    private boolean isCopy(Written post) {
        return !post.post.content().isEmpty()
                && posts.stream()
                        .anyMatch(other -> (other.time < post.time || (other.time == post.time && other.id < post.id))
                                && other.post.content().equals(post.post.content()));
    }

    @Test
    void topicsAndSearchesGiveTheReferencesAnswers() throws Exception {
        List<PlainSearch.Question> questions = IntStream.range(0, 60)
                .mapToObj(i -> PlainSearch.question(random, i % 3))
                .toList();
        Map<String, String> topics = IntStream.range(0, questions.size())
                .boxed()
                .collect(toMap(i -> "topics.q" + i, i -> questions.get(i).query()));
        store(make(150));
        change(corpus -> corpus.with(Settings.DEFAULTS.with(topics)));
        // These stay unmerged, with the topics that the topology gave them.
        store(make(150));

        List<JsonNode> tagged = db.query("SELECT t.id, t.topics FROM Tweets t");
        for (int i = 0; i < questions.size(); i++) {
            PlainSearch.Question question = questions.get(i);
            List<Integer> expected = expected(each -> question.answer().test(each.post));
            String name = "\"q" + i + "\"";
            assertThat(tagged.stream()
                            .filter(post -> post.path("topics").toString().contains(name))
                            .map(post -> post.path("id").asInt()))
                    .as(question.query())
                    .containsExactlyInAnyOrderElementsOf(expected);
            assertThat(found(question.query())).as(question.query()).isEqualTo(expected);
        }
        assertThat(found("topic:q0 OR topic:q1"))
                .isEqualTo(expected(each ->
                        questions.get(0).answer().or(questions.get(1).answer()).test(each.post)));
    }

    @Test
    void copiesAreTheLaterPostsInWhateverOrderTheyCome() throws Exception {
        store(make(200));
        change(corpus -> corpus);
        assertThat(found("is:copy")).hasSizeGreaterThan(20).isEqualTo(expected(this::isCopy));

        change(corpus -> corpus.excluding("is:copy"));
        for (int round = 0; round < 4; round++) {
            List<ScoredChunk> more = make(100);
            store(more);
            try {
                Recount.upkeep(CutOff.after(10 + 7 * round, db.client, db.dataverse))
                        .settle("default");
            } catch (IOException e) {
                assertThat(e).hasMessage(CutOff.MESSAGE);
            }
            store(more);
            settle();
        }
        List<Integer> copies = expected(this::isCopy);
        assertThat(List.of(stored("t.excluded"), found("is:copy"), found("is:excluded")))
                .containsOnly(copies);
        Tally total = new Figures(db.store, db.store.corpora().get("default"))
                .overview(START, START + 86_400_000)
                .topics()
                .get(0)
                .total();
        assertThat(List.of(total.posts(), total.others.leftOut()))
                .containsExactly((long) posts.size() - copies.size(), (long) copies.size());

        change(corpus -> corpus.excluding(null));
        assertThat(stored("t.excluded")).isEmpty();
        assertThat(db.query("SELECT VALUE sum(r.`count`) FROM Trends r").get(0).asInt())
                .isEqualTo(posts.size());
    }

    @Test
    void aListHasEachTextOnceWithItsNumber() throws Exception {
        store(make(1_000));
        change(corpus -> corpus);
        Map<String, Long> numbers =
                posts.stream().collect(groupingBy(each -> Posts.plain(each.post.text()), Collectors.counting()));
        Function<Posts.Post, String> written =
                post -> Posts.plain(posts.get(Integer.parseInt(post.id())).post.text());
        for (Posts.Order order : List.of(Posts.Order.NEWEST, Posts.Order.LIKES)) {
            List<Posts.Post> first = db.store.posts().first(Filter.of("default"), order, 40);
            assertThat(first)
                    .hasSize(40)
                    .anyMatch(post -> post.identical() > 1)
                    .allMatch(post -> post.identical() == numbers.get(written.apply(post)));
            assertThat(first.stream().map(written)).doesNotHaveDuplicates();
        }
    }

    @Test
    void aDeleteOrARescoreChangesJustThePostsThatMatch() throws Exception {
        store(make(300));
        change(corpus -> corpus.with(Settings.DEFAULTS.with(Map.of("topics.glad", "sentiment:positive"))));
        Recount.upkeep(db.store)
                .rescore(
                        "default",
                        new Rescorer(
                                "m@2",
                                "bus lang:es",
                                chunk -> new Rescorer.Judged(
                                        chunk.tweets(),
                                        Samples.scored(chunk, "w").scores()),
                                TargetScorer.WHOLE_POSTS,
                                () -> 0,
                                done -> {}));
        Predicate<Written> rescored =
                each -> each.post.words().contains("bus") && each.post.lang().equals("es");
        assertThat(stored("t.model = 'm@2'")).isNotEmpty().isEqualTo(expected(rescored));
        assertThat(found("topic:glad"))
                .isEqualTo(expected(rescored.or(each -> each.post.sentiment().equals("positive"))));

        Filter filter = Filter.of("default").matching("rain -is:retweet");
        filter.authors = List.of("ann");
        assertThatThrownBy(() -> Recount.upkeep(CutOff.after(14, db.client, db.dataverse))
                        .delete(filter))
                .hasMessage(CutOff.MESSAGE);
        Recount.upkeep(db.store).catchUp(null, false);
        assertThat(stored("true"))
                .hasSizeLessThan(300)
                .isEqualTo(expected(each -> !(each.post.words().contains("rain")
                        && !each.post.retweet()
                        && each.post.author().equals("ann"))));
    }
}
