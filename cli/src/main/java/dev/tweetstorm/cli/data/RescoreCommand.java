package dev.tweetstorm.cli.data;

import dev.tweetstorm.asterixdb.server.Signals;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.FilterFlag;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.deploy.FolderRegistry;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.upkeep.Rescorer;
import dev.tweetstorm.topology.KeptModels;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "rescore",
        description =
                "Score a corpus's stored posts with another model, and keep all else. After Ctrl-C, run it again to go on.")
public final class RescoreCommand implements Runnable {
    @Option(names = "--corpus", paramLabel = "NAME", description = "Needed if there are several.")
    @Nullable
    String name;

    @Option(
            names = "--all",
            description = "Also the posts that this model has scored already. After Ctrl-C, this starts afresh.")
    boolean all;

    @Mixin
    FilterFlag filter;

    @Mixin
    SettingFlags.Scoring scoring;

    @Mixin
    SettingFlags flags;

    @Mixin
    SettingFlags.Database databaseFlags;

    @Override
    public void run() {
        Settings settings = flags.settings();
        if (!settings.isSet(Keys.MODEL) && !settings.isSet(Keys.ESCALATE)) {
            throw new UsageException("give the --model with which to score");
        }
        String query = filter.query();
        // A model that cannot be read is refused before the database is started.
        Model named = settings.isSet(Keys.MODEL) ? Models.load(settings.model(), Terminal.DOWNLOADS) : null;
        Database.use(settings, store -> {
            Corpus corpus = Database.oneCorpus(store, settings);
            filter.check(store, List.of(corpus));
            KeptModels kept = new KeptModels(settings, corpus.id());
            ModelSpec spec = kept.recall(store, Terminal::say).model();
            try (Model model = named == null ? Models.load(spec, Terminal.DOWNLOADS) : named;
                    Scorer scorer = Scorer.open(model, settings.get(Keys.ENGINE))) {
                // A model for some of the posts does not become the corpus's.
                if (query == null) {
                    kept.remember(store, spec, model);
                    FolderRegistry.forgetDeployed(
                            settings.get(Keys.DATA_DIR), settings.get(Keys.DATAVERSE) + "." + kept.corpus());
                }
                rescore(store, settings, kept.corpus(), query, scorer);
            }
        });
    }

    private void rescore(Store store, Settings settings, String corpus, @Nullable String query, Scorer scorer)
            throws IOException, InterruptedException {
        Model model = scorer.model();
        Rescorer rescorer = new Rescorer(
                model.id(),
                query,
                chunk -> {
                    Predictions predictions = scorer.scoreAll(chunk);
                    return new Rescorer.Judged(predictions.chunk().tweets(), predictions.scores());
                },
                scorer.targets(),
                model::secondsPerPost,
                done -> Terminal.progress(Terminal.format("%,d rescored", done)));
        if (all) {
            rescorer.takeAll();
        }
        if (store.corpora().writers().getOrDefault(corpus, false)) {
            Terminal.say(
                    "A run is writing to this corpus, and keeps its own model until you restart it or use model deploy");
        }
        List.of("INT", "TERM")
                .forEach(signal -> Signals.handle(signal, () -> {
                    Terminal.say("Stopping once the trends agree with what is rescored");
                    rescorer.stop();
                }));
        Database.upkeep(store, settings).rescore(corpus, rescorer);
        if (rescorer.isStopped()) {
            throw new UserException(
                    Terminal.format("stopped after %,d posts; run this again to go on", rescorer.rescored()));
        }
        Terminal.result(
                flags.json,
                Terminal.object()
                        .put("corpus", corpus)
                        .put("model", model.id())
                        .put("rescored", rescorer.rescored())
                        .put("changed", rescorer.changed()),
                "Rescored %,d posts of corpus %s with %s; %,d have another label",
                rescorer.rescored(),
                Terminal.oneLine(corpus),
                Terminal.oneLine(model.id()),
                rescorer.changed());
    }
}
