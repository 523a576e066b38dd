package dev.tweetstorm.cli.insight;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Flags;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.insights.checked.Sampler;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.PostScore;
import dev.tweetstorm.store.upkeep.LabelChanges;
import dev.tweetstorm.store.upkeep.Upkeep;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "labels",
        description =
                "Draw a random sample for people to label, import their labels, or list them. The figures are then corrected.")
public final class LabelsCommand implements Runnable {
    private static final List<String> SAMPLE = List.of("id", "text", "topic", LabelFile.LABEL, LabelFile.KEY);
    private static final List<String> LISTED =
            List.of("id", "text", "topic", LabelFile.LABEL, "how", "modelSentiment", "modelScore");
    private static final int MOST_DRAWN = 100_000;

    enum Action {
        SAMPLE,
        IMPORT,
        LIST,
        REMOVE
    }

    @Parameters(
            index = "0",
            paramLabel = "sample|import|list|remove",
            description = "A label is negative, neutral, positive or irrelevant.")
    Action action;

    @Parameters(
            index = "1..*",
            paramLabel = "FILE|ID",
            description = "For import, tables with the columns id and label. For remove, the ids of posts, or all.")
    List<String> names = new ArrayList<>();

    @Option(names = "--corpus", paramLabel = "NAME", description = "Needed if there are several.")
    @Nullable
    String corpus;

    @Option(
            names = "--size",
            paramLabel = "N",
            description = "The number of posts to draw (default: ${DEFAULT-VALUE}).")
    int size = 200;

    @Option(
            names = "--seed",
            paramLabel = "N",
            description = "Another seed draws other posts (default: ${DEFAULT-VALUE}).")
    long seed = 1;

    @Option(
            names = "--topic",
            paramLabel = "NAME",
            description = "Draw only from this topic. Such a sample corrects only its figures.")
    String topic = Topic.ALL;

    @Option(
            names = "--label-column",
            paramLabel = "NAME",
            description = "For import, the column with the labels (default: label).")
    @Nullable
    String column;

    @Option(
            names = "--labels",
            paramLabel = "LABEL=SENTIMENT",
            split = ",",
            description = "What other labels mean, as in 0=negative,1=positive.")
    Map<String, Sentiment> meanings = new HashMap<>();

    @Spec
    CommandSpec command;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Mixin
    SettingFlags.Input input;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        if (names.isEmpty() == (action == Action.IMPORT || action == Action.REMOVE)) {
            throw new UsageException(
                    names.isEmpty()
                            ? "import takes a file, and remove the ids of posts or all"
                            : "sample and list take no file; --out names the one to write");
        }
        if (action != Action.SAMPLE) {
            Flags.refuse(command, "is for labels sample", "--size", "--seed", "--topic");
        }
        if (size < 1 || size > MOST_DRAWN) {
            throw new UsageException("--size must be from 1 to " + MOST_DRAWN + ", not " + size);
        }
        Settings settings = flags.settings();
        List<LabelFile> files = action == Action.IMPORT
                ? TweetFile.expand(names).stream()
                        .map(file -> LabelFile.read(file, settings, meanings))
                        .toList()
                : List.of();
        Database.use(settings, store -> {
            Figures figures = new Figures(store, Database.oneCorpus(store, settings));
            Upkeep upkeep = Database.upkeep(store, settings);
            switch (action) {
                case SAMPLE -> sample(figures, upkeep);
                case IMPORT -> importAll(files, figures, upkeep);
                case LIST -> list(figures);
                case REMOVE -> remove(figures, upkeep);
            }
        });
    }

    private void sample(Figures figures, Upkeep upkeep) throws IOException, InterruptedException {
        List<Sampler.Question> drawn =
                new Sampler(figures, upkeep).draw(Scope.topicOf(figures.corpus(), topic), size, seed);
        if (drawn.isEmpty()) {
            throw new UserException("corpus " + figures.corpus().id() + " has no scored posts that lack a label");
        }
        output.print(
                SAMPLE,
                rows -> drawn.forEach(each -> rows.accept(Terminal.object()
                        .put("id", each.id())
                        .put("text", each.text())
                        .put("topic", each.topic())
                        .put(LabelFile.LABEL, "")
                        .put(LabelFile.KEY, each.key()))));
        Terminal.say(Terminal.format(
                "Drew %,d posts. From the top down, and skipping none, label each as negative, neutral or positive towards its topic, or as irrelevant. Then: tweetstorm labels import %s",
                drawn.size(), output.out == null ? "FILE" : Terminal.quoted(output.out.toString())));
    }

    private void importAll(List<LabelFile> files, Figures figures, Upkeep upkeep)
            throws IOException, InterruptedException {
        LabelChanges changes = new LabelChanges();
        LabelFile.Matches total = new LabelFile.Matches(0, 0, 0);
        for (LabelFile file : files) {
            total = total.plus(file.addTo(changes, figures));
        }
        if (total.random() + total.picked() == 0) {
            throw new UserException("no labelled row has the id of a post of corpus "
                    + figures.corpus().id());
        }
        upkeep.label(figures.corpus().id(), changes);
        if (total.unmatched() > 0) {
            Terminal.say(Terminal.format("Left out, as the corpus has no such post: %,d.", total.unmatched()));
        }
        Terminal.result(
                flags.json,
                Terminal.object()
                        .put("imported", changes.found())
                        .put("random", total.random())
                        .put("picked", total.picked())
                        .put("unmatched", total.unmatched()),
                "Imported %,d labels: %,d of a random sample, which correct the figures, and %,d of posts that were picked out, which can only teach a model",
                changes.found(),
                total.random(),
                total.picked());
    }

    private static Stream<CheckedPost> labelled(Figures figures) throws IOException {
        return RandomSample.checkedIn(figures).stream()
                .filter(post -> post.label() != null)
                .sorted(Comparator.comparing(CheckedPost::id));
    }

    private void list(Figures figures) throws IOException {
        output.print(LISTED, rows -> labelled(figures).forEach(post -> {
            PostScore byModel = post.score().on(post.topic());
            rows.accept(Terminal.object()
                    .put("id", post.id())
                    .put("text", post.text())
                    .put("topic", post.topic())
                    .put(LabelFile.LABEL, requireNonNull(post.label()).word())
                    .put("how", post.how().word())
                    .put("modelSentiment", byModel.sentiment().label())
                    .put("modelScore", byModel.score() / 10_000.0));
        }));
    }

    private void remove(Figures figures, Upkeep upkeep) throws IOException, InterruptedException {
        LabelChanges changes = new LabelChanges();
        labelled(figures)
                .filter(post -> names.equals(List.of("all")) || names.contains(post.id()))
                .forEach(post -> changes.clear(post.id(), post.key()));
        upkeep.label(figures.corpus().id(), changes);
        Terminal.result(
                flags.json, Terminal.object().put("removed", changes.found()), "Removed %,d labels", changes.found());
    }
}
