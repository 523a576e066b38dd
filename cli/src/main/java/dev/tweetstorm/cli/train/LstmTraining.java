package dev.tweetstorm.cli.train;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.cli.common.TargetNotes;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.model.ModelCommand;
import dev.tweetstorm.cli.train.TrainCommand.Preset;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.dl4j.Recipe;
import dev.tweetstorm.models.dl4j.Trainer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.Engines;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.train.Anchor;
import dev.tweetstorm.models.train.Distillation;
import dev.tweetstorm.models.train.FineTuning;
import dev.tweetstorm.models.train.Labelled;
import dev.tweetstorm.models.train.Pretrained;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Trains or fine-tunes an LSTM, on the files' own labels or on a teacher's. */
record LstmTraining(TrainCommand options, Settings settings, TrainingReport report) {
    private static final int THESIS_EPOCHS = 5;

    void run(List<TweetFile> files) {
        LstmModel base = base();
        if (options.teacherName != null) {
            try (Model teacher = Models.load(settings.model().alone(options.teacherName), Terminal.DOWNLOADS)) {
                distil(
                        TargetNotes.modelFor(settings, teacher),
                        base,
                        LabelledTweets.read(files, settings, options.labels, true));
            }
            return;
        }
        LabelledTweets data = LabelledTweets.read(files, settings, options.labels);
        double share = options.preset == Preset.THESIS ? 0 : options.heldOutShare(data.count());
        LabelledTweets training = data.part(share, options.seed, true);
        TrainingReport.start(training.count());
        double corrections = base == null ? 0 : Corrections.shareIn(training, trained(base), settings.get(Keys.ENGINE));

        LstmModel model = options.preset == Preset.THESIS
                ? thesis(training)
                : sparse(
                        base,
                        training.files(),
                        corrections == 0 ? Anchor.NONE : Anchor.forCorrections(corrections, List.of()));
        ModelFile.write(model, options.out);
        if (base != null && corrections > Corrections.MOSTLY) {
            report.printForCorrections(trained(base), trained(model), data.part(share, options.seed, false));
            return;
        }
        report.print(
                base == null ? null : trained(base),
                trained(model),
                trained(model).card().training(),
                data.part(share, options.seed, false),
                null);
    }

    /** Returns the network of a model that the labels are for. */
    private LstmModel trained(LstmModel model) {
        return TargetNotes.hasTargetColumn(settings) ? requireNonNullElse(model.targets(), model) : model;
    }

    /** Returns the model to fine-tune, or null if a new one is to be trained. */
    private @Nullable LstmModel base() {
        if (options.from != null) {
            return Models.lstm(options.from);
        }
        return options.teacherName != null && options.preset == null && options.vectors == null
                ? Models.lstm("default")
                : null;
    }

    private void distil(Model teacher, @Nullable LstmModel base, LabelledTweets data) {
        String labels = options.out.getFileName() + "." + StringUtils.substringAfterLast(teacher.id(), '@') + ".labels";
        String engine = settings.get(Keys.ENGINE);
        LabelledTweets teacherLabelled =
                new TeacherLabelling(teacher, engine, options.out.resolveSibling(labels)).label(data);
        if (options.languages.isEmpty()) {
            Stream.concat(
                            Stream.ofNullable(base)
                                    .flatMap(model -> model.languages().stream())
                                    .filter(code -> Languages.covers(teacher.languages(), code)),
                            Stream.of(data, teacherLabelled).flatMap(each -> each.commonLanguages().stream()))
                    .distinct()
                    .forEach(options.languages::add);
        }
        double share = options.heldOutShare(data.count() + teacherLabelled.count());
        LabelledTweets own = data.part(share, options.seed, true);
        LabelledTweets fromTeacher = teacherLabelled.part(share, options.seed, true);
        TrainingReport.start(own.count() + fromTeacher.count());
        LstmModel student = sparse(
                base,
                Stream.concat(own.files().stream(), fromTeacher.files().stream())
                        .filter(Labelled::hasLabels)
                        .toList(),
                Anchor.NONE);
        LstmModel model = ModelFile.withTraining(
                student, "taught by " + teacher.id() + "; " + student.card().training());
        ModelFile.write(model, options.out);
        LstmModel before = base == null ? null : trained(base);
        Agreement agreement =
                Agreement.of(teacher, before, trained(model), engine, teacherLabelled.part(share, options.seed, false));
        report.print(before, trained(model), model.card().training(), data.part(share, options.seed, false), agreement);
    }

    private LstmModel sparse(@Nullable LstmModel base, List<Labelled> files, Anchor anchor) {
        requireSimd();
        String name = ModelCommand.nameOf(options.out);
        boolean hasTargets = TargetNotes.hasTargetColumn(settings);
        if (base != null && hasTargets) {
            LstmModel targets = tuned(FineTuning.ofTargets(base, name, options.languages, files, anchor));
            ModelCard card = base.card();
            return ModelFile.withTargets(
                    new LstmModel(
                            base.id(),
                            new ModelCard(
                                    name,
                                    card.labels(),
                                    targets.languages(),
                                    card.tokenizer(),
                                    card.maxLength(),
                                    card.training()),
                            base.vocabulary(),
                            base.weights()),
                    targets);
        }
        if (base != null) {
            LstmModel posts = tuned(new FineTuning(base, name, options.languages, files, anchor));
            return base.targets() == null
                    ? posts
                    : ModelFile.withTargets(
                            posts, tuned(FineTuning.ofWords(base.targets(), name, options.languages, files, anchor)));
        }
        Pretrained vectors = options.vectors == null ? Pretrained.NONE : Pretrained.read(options.vectors);
        LstmModel posts = new Distillation(name, options.languages, files, vectors)
                .train(
                        requireNonNullElse(options.epochs, Distillation.EPOCHS),
                        options.seed,
                        TrainingReport::showProgress);
        return hasTargets ? sparse(posts, files, anchor) : posts;
    }

    static void requireSimd() {
        try {
            Engines.provider("simd").probe();
        } catch (EngineUnavailableException e) {
            throw new UserException("training needs the simd engine: " + e.getMessage(), e);
        }
    }

    private LstmModel tuned(FineTuning tuning) {
        return tuning.train(
                options.epochs == null ? tuning.bestEpochs(options.seed) : options.epochs,
                options.seed,
                TrainingReport::showProgress);
    }

    private LstmModel thesis(LabelledTweets data) {
        Engines.provider("dl4j").probe();
        int passes = requireNonNullElse(options.epochs, THESIS_EPOCHS);
        List<Tweets> texts = data.chunks().stream().map(Chunk::tweets).toList();
        return new Trainer(
                        ModelCommand.nameOf(options.out),
                        options.languages,
                        texts,
                        data.labels().toList(),
                        Recipe.thesis(passes, options.seed))
                .train(new Trainer.Listener() {
                    @Override
                    public void batchDone(int epoch, int trained, int total, double loss) {
                        Terminal.progress(Terminal.format(
                                "Epoch %d of %d: %d%%, loss %.3f", epoch, passes, 100L * trained / total, loss));
                    }

                    @Override
                    public void epochDone(int epoch, double heldOutAccuracy) {
                        Terminal.say(Terminal.format(
                                "Epoch %d of %d: %.2f%% of the held-out tweets right",
                                epoch, passes, 100 * heldOutAccuracy));
                    }
                });
    }
}
