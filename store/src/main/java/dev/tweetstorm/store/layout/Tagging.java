package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Annotator;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.config.TopicScorer;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Origin;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.Verdict;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives stored posts the topics and the standing exclusion of their corpus, and their sentiment towards those topics. Only one thread may use it. */
public final class Tagging {
    private static final String FIELD = "tagging";

    /** A record has this, as true, if a post lacks its sentiment towards a topic because its model could not be had. */
    static final String LACKS_TOWARDS = "lacksTowards";

    private final Corpus corpus;
    private final ModelSource models;
    private @Nullable TopicScorer scorer;
    private final String name;
    private final Tagger tagger;
    private final Set<String> managed = new HashSet<>();

    public Tagging(Corpus corpus, ModelSource models) {
        this.corpus = corpus;
        this.models = models;
        name = corpus.tagging();
        tagger = new Tagger(corpus.rules());
        managed.addAll(corpus.topicNames());
        managed.addAll(corpus.removed());
    }

    /** Returns whether posts must be marked as copies or as none before they are tagged. */
    public boolean needsCopies() {
        return tagger.needsCopies();
    }

    public boolean isAppliedTo(StoredBatch batch) {
        return name.equals(batch.head.path(FIELD).textValue());
    }

    /** Tags a record's posts afresh. A topic that the corpus does not know stays, as its query is lost. */
    public void applyTo(StoredBatch batch) {
        applyTo(batch, post -> targetsOf(post.model()));
    }

    /** A post that was escalated to a model which knows no targets gets them from the corpus's first model, as it does in a run. */
    private Optional<TargetScorer> targetsOf(String model) {
        Corpus.ModelChoice choice = corpus.model();
        boolean wasEscalated = choice != null && !choice.second().isEmpty() && model.startsWith(choice.second());
        return models.targetsOf(model)
                .flatMap(own -> choice != null && wasEscalated && own.equals(TargetScorer.WHOLE_POSTS)
                        ? models.targetsOf(choice.first())
                        : Optional.of(own));
    }

    /** @param scorers gives the model for a post that lacks its sentiment towards a topic */
    public void applyTo(StoredBatch batch, Function<StoredPost, Optional<TargetScorer>> scorers) {
        List<String> outdated = isAppliedTo(batch) ? List.of() : corpus.removed();
        annotate(batch.posts, outdated);
        boolean isFinal = batch.posts.stream()
                .allMatch(post -> (!needsCopies() || post.isCopy() != null)
                        && post.fields.path(Field.ANNOTATIONS.key).size()
                                == corpus.annotations().size());
        batch.head.put(FIELD, isFinal ? name : Origin.UNTAGGED);
        for (StoredPost post : batch.posts) {
            Set<String> topics = new TreeSet<>(post.topics());
            topics.removeAll(managed);
            topics.addAll(tagger.topicsOf(post));
            post.fields.remove(Field.TOPICS.key);
            post.fields.remove(Field.EXCLUDED.key);
            if (topics.remove(Topic.EXCLUSION)) {
                post.fields.put(Field.EXCLUDED.key, true);
            }
            topics.forEach(
                    topic -> post.fields.withArrayProperty(Field.TOPICS.key).add(topic));
            if (post.fields.get(Field.TOWARDS.key) instanceof ObjectNode towards
                    && towards.retain(topics).remove(outdated).isEmpty()) {
                post.fields.remove(Field.TOWARDS.key);
            }
        }
        scoreTowardsTopics(batch, scorers);
    }

    private void annotate(List<StoredPost> posts, List<String> outdated) {
        List<String> current = corpus.annotations().stream()
                .filter(each -> !outdated.contains(each.asRule().name()))
                .map(Annotation::name)
                .toList();
        posts.stream()
                .filter(post -> post.fields.get(Field.ANNOTATIONS.key) instanceof ObjectNode labels
                        && labels.retain(current).isEmpty())
                .forEach(post -> post.fields.remove(Field.ANNOTATIONS.key));
        for (Annotation annotation : corpus.annotations()) {
            List<StoredPost> due = posts.stream()
                    .filter(post -> !post.fields.path(Field.ANNOTATIONS.key).has(annotation.name()))
                    .toList();
            Optional<Annotator> annotator = due.isEmpty() ? Optional.empty() : models.annotatorOf(annotation);
            Iterator<StoredPost> next = due.iterator();
            annotator.ifPresent(model -> model.label(due).forEach(label -> next.next()
                    .fields
                    .withObjectProperty(Field.ANNOTATIONS.key)
                    .put(annotation.name(), label)));
        }
    }

    private static List<String> unscored(StoredPost post) {
        return post.topics().stream()
                .filter(topic -> !post.fields.path(Field.TOWARDS.key).has(topic))
                .toList();
    }

    private void scoreTowardsTopics(StoredBatch batch, Function<StoredPost, Optional<TargetScorer>> scorers) {
        batch.head.remove(LACKS_TOWARDS);
        batch.posts.stream()
                .filter(post -> !unscored(post).isEmpty())
                .collect(groupingBy(scorers))
                .forEach((model, posts) -> {
                    if (model.isEmpty()) {
                        batch.head.put(LACKS_TOWARDS, true);
                        return;
                    }
                    scorer = scorer == null ? new TopicScorer(corpus.topics()) : scorer;
                    Iterator<Map<String, Verdict>> verdicts = scorer.score(
                                    posts.stream()
                                            .map(post -> new TopicScorer.Post(
                                                    post.get(Field.TEXT),
                                                    post.get(Field.LANG),
                                                    post.verdictOn(null),
                                                    unscored(post)))
                                            .toList(),
                                    model.get())
                            .iterator();
                    posts.forEach(post -> verdicts.next().forEach((topic, verdict) -> post.fields
                            .withObjectProperty(Field.TOWARDS.key)
                            .putObject(topic)
                            .put("sentiment", verdict.sentiment().label())
                            .put("score", verdict.score() / 10_000.0)));
                });
    }

    public static boolean lacksTowards(StoredPost post) {
        return !unscored(post).isEmpty();
    }
}
