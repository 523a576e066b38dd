package dev.tweetstorm.cli.insight;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Flags;
import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.themes.ThemeTrainer;
import dev.tweetstorm.insights.themes.Themes;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "themes",
        description =
                "Find what posts are about, and keep, list or change those themes. Stored and new posts then get them.")
public final class ThemesCommand implements Runnable {
    private static final List<String> COLUMNS = List.of("theme", "posts", "share");
    private static final int MOST_THEMES = 50;

    enum Action {
        FIND("", 0, 0),
        LIST("", 0, 0),
        RENAME("OLD NEW", 2, 2),
        MERGE("THEME OTHER...", 2, MOST_THEMES),
        DEFINE("NAME=QUERY...", 1, MOST_THEMES),
        REMOVE("THEME... or all", 1, MOST_THEMES),
        TRAIN("", 0, Integer.MAX_VALUE);

        final String usage;
        final int fewest;
        final int most;

        Action(String usage, int fewest, int most) {
            this.usage = usage;
            this.fewest = fewest;
            this.most = most;
        }
    }

    @Parameters(
            index = "0",
            paramLabel = "ACTION",
            description =
                    "find, list, rename OLD NEW, merge THEME OTHER..., define NAME=QUERY, remove THEME|all, or train [FILE].")
    Action action;

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "What the action takes.")
    List<String> arguments = new ArrayList<>();

    @Option(
            names = "--keep",
            description = "For find: give the posts these themes, in place of any that were found or trained.")
    boolean keep;

    @Option(names = "--count", paramLabel = "N", description = "For find: how many themes (default: ${DEFAULT-VALUE}).")
    int count = 12;

    @Option(names = "--seed", paramLabel = "N", description = "For find: another seed gives another grouping.")
    long seed = 1;

    @Option(
            names = "--encoder",
            paramLabel = "MODEL",
            description = "For find: a sentence encoder, such as hf:sentence-transformers/all-MiniLM-L6-v2.")
    @Nullable
    String encoder;

    @Option(
            names = "--label-column",
            paramLabel = "NAME",
            description = "For train: the column of FILE with the labels, or else a field that the corpus kept.")
    @Nullable
    String column;

    @Option(
            names = "--annotation",
            paramLabel = "NAME",
            description = "The name under which posts have these labels (default: ${DEFAULT-VALUE}).")
    String annotation = Annotation.THEME;

    @Option(names = "--topic", paramLabel = "NAME", description = "Only the posts of this topic.")
    String topic = Topic.ALL;

    @Spec
    CommandSpec command;

    @Mixin
    Scope scope;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Texts input;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        check();
        Settings settings = flags.settings();
        List<ThemeTrainer.Example> fromFiles =
                action == Action.TRAIN ? examplesIn(TweetFile.expand(arguments), settings) : List.of();
        try (TextModel encoding = encoder == null ? null : Models.encoder(encoder, Terminal.DOWNLOADS)) {
            scope.use(settings, (figures, times) -> {
                CorpusThemes stored = new CorpusThemes(
                        figures,
                        settings,
                        annotation,
                        figures.filter(Scope.topicOf(figures.corpus(), topic), times.from(), times.to()));
                if (action == Action.FIND) {
                    find(stored, encoding);
                    return;
                }
                if (action != Action.LIST) {
                    stored.save(changed(stored, fromFiles));
                }
                print(stored.sizes());
            });
        }
    }

    private void check() {
        String name = action.name().toLowerCase(Locale.ROOT);
        if (arguments.size() < action.fewest || arguments.size() > action.most) {
            throw new UsageException(
                    "themes " + name + " takes " + StringUtils.defaultIfEmpty(action.usage, "no argument"));
        }
        if (action != Action.FIND) {
            Flags.refuse(command, "is for themes find", "--keep", "--count", "--seed", "--encoder");
        }
        if ((action == Action.TRAIN) != (column != null)) {
            throw new UsageException("--label-column goes with themes train, which needs it");
        }
        if (count < 2 || count > MOST_THEMES) {
            throw new UsageException("--count must be from 2 to " + MOST_THEMES + ", not " + count);
        }
        var unusedIfSound = Settings.DEFAULTS.with(Keys.ANNOTATE, annotation + "=" + Annotation.OFF);
    }

    private void find(CorpusThemes stored, @Nullable TextModel encoding) throws IOException, InterruptedException {
        CorpusThemes.Found found = stored.find(
                count,
                seed,
                encoding,
                encoder == null
                        ? ""
                        : new Annotation(annotation, encoder).absolute().model());
        if (keep) {
            stored.save(found.themes());
        }
        print(found.sizes());
        Terminal.say(
                keep
                        ? "The corpus's posts now have these as their " + annotation + ". Try: tweetstorm summary --by "
                                + annotation
                        : "Nothing is stored yet; with --keep, the posts get these themes");
    }

    private Themes changed(CorpusThemes stored, List<ThemeTrainer.Example> fromFiles) throws IOException {
        if (action == Action.TRAIN) {
            List<ThemeTrainer.Example> examples =
                    arguments.isEmpty() ? stored.examples(requireNonNull(column)) : fromFiles;
            Themes trained = ThemeTrainer.train(examples);
            Terminal.say(Terminal.format(
                    "Trained on %,d posts. Each was also held out once, and %.1f%% then got their own label.",
                    examples.size(), 100 * ThemeTrainer.accuracy(examples)));
            return trained.withRulesOf(stored.current());
        }
        if (action == Action.REMOVE && arguments.equals(List.of("all"))) {
            return Themes.NONE;
        }
        Themes themes = stored.current();
        if (action == Action.RENAME) {
            return themes.renamed(arguments.get(0), nameIn(arguments.get(1)));
        }
        for (String each : arguments.subList(action == Action.MERGE ? 1 : 0, arguments.size())) {
            themes = action == Action.DEFINE
                    ? themes.with(new Themes.Rule(
                            nameIn(StringUtils.substringBefore(each, "=")), each.substring(each.indexOf('=') + 1)))
                    : themes.renamed(each, action == Action.MERGE ? nameIn(arguments.get(0)) : Themes.OTHER);
        }
        return themes;
    }

    private static String nameIn(String argument) {
        if (argument.isBlank() || argument.length() > 60) {
            throw new UsageException("a theme's name has 1 to 60 characters");
        }
        return argument.strip();
    }

    private static List<ThemeTrainer.Example> examplesIn(List<TweetFile> files, Settings settings) {
        List<ThemeTrainer.Example> examples = new ArrayList<>();
        var unused = TweetFile.check(files, settings.readOptions(), Terminal::say);
        try (Rejects rejects = new Rejects(null)) {
            files.forEach(file -> file.read(settings.readOptions(), Terminal::say, chunk -> {
                rejects.add(chunk);
                IntStream.range(0, chunk.size())
                        .filter(row -> !Labels.isMissing(chunk.tweets().get(Field.LABEL, row)))
                        .forEach(row -> examples.add(new ThemeTrainer.Example(
                                chunk.tweets().get(Field.TEXT, row),
                                chunk.tweets().get(Field.LABEL, row).strip())));
            }));
        }
        return examples;
    }

    private void print(List<CorpusThemes.Size> sizes) throws IOException {
        double all = (double) sizes.stream().mapToLong(CorpusThemes.Size::posts).sum();
        output.print(
                COLUMNS,
                rows -> sizes.forEach(size -> {
                    ObjectNode row = Terminal.object()
                            .put("theme", size.name())
                            .put("posts", size.posts())
                            .put("share", Math.rint(10_000 * (double) size.posts() / all) / 10_000);
                    if (output.format() == OutputFlags.Format.JSONL) {
                        size.examples().forEach(row.putArray("examples")::add);
                    } else {
                        row.put("example", size.examples().get(0));
                    }
                    rows.accept(row);
                }));
        if (sizes.isEmpty()) {
            Terminal.say("None of these posts has a " + annotation + "; tweetstorm themes find --keep gives them one");
        }
    }
}
