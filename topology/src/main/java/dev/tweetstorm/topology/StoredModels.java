package dev.tweetstorm.topology;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Annotator;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.ModelSource;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.deploy.FolderRegistry;
import dev.tweetstorm.models.deploy.LeasedScorer;
import dev.tweetstorm.models.deploy.ModelLease;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.TargetScorer;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;

/** Opens a corpus's annotators, and finds a model that scored its posts: in this process, among the bundled ones, or in the data folder. Only one thread may use it. */
public final class StoredModels implements ModelSource {
    private final Settings settings;
    private final SourceStorage storage;
    private final Map<Annotation, Optional<Annotator>> annotators = new HashMap<>();
    private final Consumer<String> notices;
    private final Map<String, Optional<TargetScorer>> found = new HashMap<>();
    private final List<LeasedScorer> open = new ArrayList<>();
    private final Set<String> reported = new HashSet<>();

    public StoredModels(Settings settings, SourceStorage storage, Consumer<String> notices) {
        this.storage = storage;
        this.settings = settings;
        this.notices = notices;
    }

    @Override
    public Optional<TargetScorer> targetsOf(String model) {
        return found.computeIfAbsent(model, this::open);
    }

    @Override
    public Optional<Annotator> annotatorOf(Annotation annotation) {
        return annotators.computeIfAbsent(annotation, any -> {
            try {
                return Optional.of(Annotators.open(annotation, storage, ModelFamily.Listener.SILENT));
            } catch (IOException | UserException e) {
                if (reported.add(annotation.toString())) {
                    notices.accept("Some posts lack their " + annotation.name() + ", as its model cannot be opened: "
                            + e.getMessage() + ". tweetstorm corpora --annotate " + annotation + " gives it to them");
                }
                return Optional.empty();
            }
        });
    }

    private Optional<TargetScorer> open(String id) {
        String why = "is not kept here";
        try {
            Optional<ModelLease> held = ModelLease.find(id);
            Optional<ModelLease> lease = held.isPresent() ? held : load(id).map(ModelLease::of);
            if (lease.isPresent()) {
                open.add(LeasedScorer.open(lease.get(), lease.get().model.engineOrAuto(settings.get(Keys.ENGINE))));
                return Optional.of(open.get(open.size() - 1).scorer().targets());
            }
        } catch (IOException | UserException e) {
            why = "cannot be opened: " + e.getMessage();
        }
        if (reported.add(id)) {
            notices.accept("Some posts count in a topic with the sentiment of the whole post, as their model " + id
                    + " " + why + ". tweetstorm rescore --model MODEL gives them their sentiment towards it");
        }
        return Optional.empty();
    }

    private Optional<Model> load(String id) throws IOException {
        long memory = settings.model().memory();
        String name = StringUtils.substringBeforeLast(id, "@");
        Optional<Model> bundled = Optional.of(name)
                .filter(Models::isBundled)
                .map(any -> Models.load(name, memory))
                .filter(model -> name.equals(id) || model.id().equals(id));
        if (bundled.isPresent()) {
            return bundled;
        }
        Optional<Path> copy = KeptModels.anyCopyOf(settings, id);
        return copy.isPresent()
                ? Optional.of(Models.unpack(id, copy.get(), memory))
                : FolderRegistry.deployed(settings.get(Keys.DATA_DIR), id, memory);
    }

    @Override
    public void release() {
        open.forEach(LeasedScorer::close);
        open.clear();
        annotators.values().forEach(each -> each.ifPresent(Annotator::close));
        annotators.clear();
        found.clear();
    }
}
