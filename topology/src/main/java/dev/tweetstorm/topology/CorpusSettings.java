package dev.tweetstorm.topology;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.config.TopicChecks;
import dev.tweetstorm.spouts.Sources;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOFunction;

/**
 * Merges a run's settings with those saved for its corpus. A stream that is restarted with the same topics as before
 * adds none, so it does not undo a {@code topics add} or {@code remove}.
 */
public record CorpusSettings(Sources sources) {
    /** Returns the run's settings merged with the corpus's, and saves nothing. */
    Settings recall(Consumer<String> notices) {
        checkWithoutStore(notices);
        return withStore(
                sources.settings(),
                notice -> {},
                store -> applied(checked(store.corpora().get(corpus()).with(changes(store)), notices), notices));
    }

    /** Returns the merged settings, and saves them for later runs of the corpus. */
    public Settings remember(Consumer<String> notices) {
        checkWithoutStore(notices);
        return withStore(sources.settings(), notice -> {}, store -> {
            Settings changes = changes(store);
            Corpus after = store.corpora().update(corpus(), corpus -> checked(corpus.with(changes), remark -> {}));
            if (sources.hasStream() && !named().isEmpty()) {
                store.checkpoints().save(List.of(lastNamed()));
            }
            return applied(checked(after, notices), notices);
        });
    }

    /** Returns what the work makes of the settings, or the settings as they are if the run stores nothing. */
    static Settings withStore(Settings settings, Consumer<String> waits, IOFunction<Store, Settings> work) {
        if (!settings.get(Keys.STORE)) {
            return settings;
        }
        try (Store store = new Store(settings, waits)) {
            try {
                return work.apply(store);
            } catch (IOException e) {
                throw store.explain(e);
            }
        }
    }

    private void checkWithoutStore(Consumer<String> notices) {
        if (!sources.settings().get(Keys.STORE)) {
            checked(Corpus.named(corpus()).with(sources.settings()), notices);
        }
    }

    private Corpus checked(Corpus corpus, Consumer<String> remarks) {
        TopicChecks.requireSound(corpus.rules());
        TopicChecks.requireKept(named(), corpus.appliedTo(sources.settings()), remarks);
        return corpus;
    }

    private Settings applied(Corpus corpus, Consumer<String> notices) {
        if (!corpus.topics().equals(named()) || (sources.hasStream() && !named().isEmpty())) {
            notices.accept(
                    "Topics of corpus " + corpus.id() + ": " + Topic.describe(corpus.topics())
                            + (corpus.topics().containsAll(named())
                                    ? ""
                                    : ". They were changed since this --track was first given; tweetstorm topics changes them again"));
        }
        if (corpus.exclude() != null) {
            notices.accept("The figures of corpus " + corpus.id() + " leave out " + corpus.exclude());
        }
        return corpus.appliedTo(sources.settings());
    }

    private Settings changes(Store store) throws IOException {
        Corpus corpus = store.corpora().get(corpus());
        boolean isRepeat = sources.hasStream()
                && named().stream()
                        .map(Topic::name)
                        .allMatch(name -> corpus.topicNames().contains(name)
                                || corpus.removed().contains(name))
                && store.checkpoints().load(List.of(lastNamed().id())).containsValue(lastNamed());
        return isRepeat
                ? sources.settings().without(Topic.PREFIX).with(Keys.ONLY_TRACKED, "false")
                : sources.settings();
    }

    private Checkpoints.Saved lastNamed() {
        return new Checkpoints.Saved(
                new Digest()
                        .add("topics")
                        .add(corpus())
                        .add(sources.settings().get(Keys.NAME))
                        .finish(),
                "topics",
                Topic.digestOf(named()),
                Checkpoints.Cursor.NONE);
    }

    private List<Topic> named() {
        return Topic.all(sources.settings());
    }

    private String corpus() {
        return sources.settings().get(Keys.CORPUS);
    }
}
