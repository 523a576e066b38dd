package dev.tweetstorm.store;

import dev.tweetstorm.config.Topic;
import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.search.Operators;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.RecordId;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.read.ReadOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.io.function.Uncheck;

/** The topics and kept fields of some corpora, against which a user's query is checked. */
public final class StoredNames implements Query.Check {
    /** The fields that the corpora do not name are looked for in this many records, and then in that many. */
    private static final List<Integer> RECORDS_READ = List.of(100, 20_000);

    private final Dataverse dataverse;
    private final List<Corpus> corpora;
    private final Set<String> kept = new TreeSet<>();
    private int reads;

    StoredNames(Dataverse dataverse, List<Corpus> corpora) {
        this.dataverse = dataverse;
        this.corpora = corpora;
        corpora.stream().map(Corpus::keep).forEach(kept::addAll);
        kept.removeAll(ReadOptions.KEEP_ALL);
        corpora.forEach(corpus -> corpus.annotations().forEach(annotation -> kept.add(annotation.name())));
    }

    @Override
    public Optional<String> objectionTo(Query term) {
        if (term instanceof Query.Attribute topic && topic.key() == Query.Key.TOPIC) {
            List<String> topics = corpora.stream()
                    .flatMap(corpus -> corpus.topicNames().stream())
                    .distinct()
                    .toList();
            return topics.contains(topic.value()) || topic.value().equals(Topic.ALL)
                    ? Optional.empty()
                    : Optional.of(Operators.noTopic(topic.value(), topics));
        }
        return term instanceof Query.Comparison field && field.count() == null && !isKept(field.name())
                ? Optional.of(Operators.noField(field.name(), kept))
                : Optional.empty();
    }

    /** @throws UncheckedIOException if the posts cannot be read */
    public boolean isKept(String name) {
        while (!KeptField.mayBeAmong(name, kept) && reads < RECORDS_READ.size()) {
            int records = RECORDS_READ.get(reads++);
            for (Corpus corpus : corpora) {
                kept.addAll(Uncheck.get(() -> dataverse.list(
                        "SELECT DISTINCT VALUE name FROM (SELECT VALUE b.tweets FROM TweetBatches b WHERE b.id >= $low AND b.id < $low || '~' LIMIT "
                                + records + ") posts, posts t, object_names(t.extra) name;",
                        Map.of("low", new RecordId(corpus.id()).prefix),
                        Duration.ZERO,
                        String.class)));
            }
        }
        return KeptField.mayBeAmong(name, kept);
    }

    /** Returns the kept fields that are known so far. */
    public Set<String> kept() {
        return kept;
    }
}
