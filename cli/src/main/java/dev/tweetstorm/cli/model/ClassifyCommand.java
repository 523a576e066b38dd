package dev.tweetstorm.cli.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.tweetstorm.cli.common.LabellingNotes;
import dev.tweetstorm.cli.common.Outputs;
import dev.tweetstorm.cli.common.ParallelScorer;
import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.TargetNotes;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.cli.rows.Rows;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Tagger;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.config.TopicChecks;
import dev.tweetstorm.config.TopicScorer;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.topology.Annotators;
import dev.tweetstorm.topology.StoredModels;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Labelling;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.TweetJson;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.Role;
import dev.tweetstorm.tweets.read.files.TweetFile;
import dev.tweetstorm.tweets.text.JsonBytes;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "classify",
        description = "Print each tweet with its sentiment, in input order. Needs no Storm and no database.")
public final class ClassifyCommand implements Runnable {

    private static final int REASONS = 5;
    private static final List<String> COLUMNS = Field.NAMES.subList(0, Field.NAMES.indexOf(Field.TOPICS.key));

    private static final Set<Role> IN_COLUMNS =
            EnumSet.of(Role.TEXT, Role.ID, Role.DATE, Role.AUTHOR, Role.LANG, Role.TARGET);

    @Parameters(
            paramLabel = "FILE",
            defaultValue = "-",
            description = "Files, folders, or - for standard input (the default).")
    List<String> names;

    @Option(names = "--probabilities", description = "Add the probability of each class.")
    boolean withProbabilities;

    @Option(names = "--explain", description = "Add the n-grams that weighed most. It needs an ngram model.")
    boolean explain;

    @Option(
            names = "--rejects",
            paramLabel = "FILE",
            description = "Write every record that cannot be read to this file.")
    @Nullable
    Path rejectsFile;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    OutputFlags output;

    @Mixin
    SettingFlags.Keep keep;

    @Mixin
    SettingFlags.Input input;

    @Mixin
    SettingFlags.Track track;

    @Mixin
    SettingFlags.Annotate annotate;

    @Mixin
    SettingFlags.Target target;

    private record Rendered(Chunk chunk, byte[] lines, Labelling labelling) {}

    private List<Topic> topics = List.of();
    private boolean hasTargets;

    @SuppressWarnings("ThreadLocalUsage") // A command has one instance.
    private final ThreadLocal<Tagger> taggers = ThreadLocal.withInitial(() -> new Tagger(topics));

    private final AtomicLong unnamed = new AtomicLong();

    @Override
    public void run() {
        Settings settings = withTopicsOrTargets(flags.settings());
        Models.prefetch(settings.get(Keys.MODEL));
        ReadOptions options = settings.readOptions();
        List<TweetFile> files = TweetFile.expand(names);
        Outputs.requireNotInput(rejectsFile, files);
        Outputs.requireNotInput(output.out, files);
        List<String> understood = new ArrayList<>();
        boolean hasMoreFields =
                TweetFile.check(files, options, understood::add).stream().anyMatch(role -> !IN_COLUMNS.contains(role));
        Model model = Models.load(settings.model(), Terminal.DOWNLOADS);
        List<String> columns = columns(settings, model);
        if (explain && model.explainer().isEmpty()) {
            throw new UsageException("--explain needs an n-gram model, and " + model.id()
                    + " is none; make one with train --preset ngram");
        }
        if (hasTargets || !topics.isEmpty()) {
            TargetNotes.sayIfWholePosts(model);
        }
        UserException.tryTo("open a model", () -> Annotators.check(settings, Terminal.DOWNLOADS));
        Tagger annotating = new Tagger(
                settings.get(Keys.ANNOTATE).stream().map(Annotation::asRule).toList());
        ModelSource annotators = new StoredModels(settings, SourceStorage.NONE, Terminal::say);
        Labelling labelling = new Labelling();
        try (model;
                Rejects rejects = new Rejects(rejectsFile);
                Rows rows = output.rows(columns, options.keep().isEmpty() && !hasMoreFields)) {
            Consumer<Rendered> print = rendered -> {
                rejects.add(rendered.chunk);
                rows.add(rendered.lines);
                labelling.add(rendered.labelling);
            };
            try (ParallelScorer<Rendered> scorer =
                    new ParallelScorer<>(model, settings.get(Keys.ENGINE), this::render, print)) {
                understood.forEach(Terminal::say);
                files.forEach(file ->
                        file.read(options, Terminal::say, chunk -> scorer.add(annotating.annotate(chunk, annotators))));
            } finally {
                annotators.release();
            }
            rows.finish();
            TargetNotes.sayUnnamed(unnamed.get());
            new LabellingNotes(labelling, model).lines().forEach(Terminal::say);
        }
    }

    /** The column of targets is kept, as rows with the same text could not be told apart without it. */
    private Settings withTopicsOrTargets(Settings settings) {
        topics = Topic.all(settings);
        TopicChecks.requireSound(topics);
        hasTargets = TargetNotes.hasTargetColumn(settings);
        if (hasTargets && !topics.isEmpty()) {
            throw new UsageException("give either --track or --target-column");
        }
        if (new Tagger(topics).needsCopies()) {
            throw new UsageException("is:copy needs the stored posts, so it works in run and not in classify");
        }
        TopicChecks.requireKept(topics, settings, Terminal::say);
        return hasTargets ? settings.with(Keys.KEEP_IF_PRESENT, settings.get(Keys.column(Role.TARGET))) : settings;
    }

    private List<String> columns(Settings settings, Model model) {
        List<String> columns = new ArrayList<>(COLUMNS);
        if (!topics.isEmpty()) {
            columns.add(Field.TOPICS.key);
        }
        (hasTargets ? Stream.of(Field.TARGET.key) : topics.stream().map(Topic::name))
                .flatMap(name -> Stream.of(".sentiment", ".score").map(field -> Field.TOWARDS.key + "." + name + field))
                .forEach(columns::add);
        if (!settings.get(Keys.ESCALATE).isEmpty()) {
            columns.add("model");
        }
        settings.get(Keys.ANNOTATE).forEach(each -> columns.add(Field.ANNOTATIONS.key + "." + each.name()));
        if (withProbabilities) {
            model.labels().forEach(label -> columns.add("probabilities." + label.label()));
        }
        if (explain) {
            columns.add("explanation");
        }
        return output.format() == OutputFlags.Format.TABLE ? List.of() : columns;
    }

    private Tweets withTowards(Predictions predictions, Scorer scorer) {
        if (hasTargets) {
            return TopicScorer.scoreTargets(scorer.stored(predictions, ""), scorer.targets(), unnamed::incrementAndGet)
                    .chunk()
                    .tweets();
        }
        if (topics.isEmpty()) {
            return predictions.chunk().tweets();
        }
        Tagger tagger = taggers.get();
        Predictions tagged = new Predictions(
                tagger.tag(predictions.chunk(), false), predictions.scores(), predictions.probabilities());
        return tagger.finish(scorer.stored(tagged, ""), false, scorer.targets())
                .chunk()
                .tweets();
    }

    private Rendered render(Predictions predictions, Scorer scorer) {
        Model model = scorer.model();
        Tweets tweets = withTowards(predictions, scorer);
        Scores scores = predictions.scores();
        List<Sentiment> labels = model.labels();
        JsonBytes lines = new JsonBytes((int) tweets.footprint() + 48 * tweets.size(), false);
        TweetJson fields = new TweetJson(tweets, lines);
        for (int row = 0; row < tweets.size(); row++) {
            fields.open(scores, row);
            if (scores.models().length > 0) {
                lines.raw(",\"model\":").string(scores.models()[row]);
            }
            if (withProbabilities && scores.sentiment(row) != Sentiment.UNKNOWN) {
                for (int k = 0; k < labels.size(); k++) {
                    lines.raw(k == 0 ? ",\"probabilities\":{" : ",")
                            .string(labels.get(k).label());
                    lines.raw(':').decimal(predictions.probabilities()[row * labels.size() + k]);
                }
                lines.raw('}');
            }
            if (explain && scores.sentiment(row) != Sentiment.UNKNOWN) {
                ArrayNode reasons = JsonNodeFactory.instance.arrayNode();
                model.explainer().orElseThrow().apply(tweets, row).stream()
                        .filter(reason -> !reason.ngram().isEmpty())
                        .limit(REASONS)
                        .forEach(reason -> reasons.addObject()
                                .put("ngram", reason.ngram())
                                .put("weight", Math.rint(1e3 * reason.weight()) / 1e3));
                lines.raw(",\"explanation\":").raw(reasons.toString().getBytes(UTF_8));
            }
            lines.raw('}').raw('\n');
        }
        return new Rendered(predictions.chunk(), lines.toByteArray(), Labelling.of(tweets, scores));
    }
}
