package dev.tweetstorm.topology;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Annotator;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.insights.themes.Themes;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.math.NumberUtils;
import org.jspecify.annotations.Nullable;

/** Opens the model of an annotation: stored themes, or any classifier. */
public final class Annotators {
    /** A classifier whose labels do not exclude each other gives this if none is likelier than not. */
    private static final String NONE = "none";

    private Annotators() {}

    /** The caller closes it. */
    public static Annotator open(Annotation annotation, SourceStorage storage, ModelFamily.Listener listener)
            throws IOException {
        if (annotation.model().startsWith(Annotation.THEMES)) {
            Themes themes = Themes.parse(storage.themes(annotation.model())
                    .orElseThrow(() -> new UserException("its themes are not stored")));
            TextModel encoder = themes.encoder().isEmpty() ? null : Models.encoder(themes.encoder(), listener);
            return closing(themes.labeller(texts -> requireNonNull(encoder).outputs(texts)), encoder);
        }
        TextModel classifier = Models.classifier(annotation.model(), listener);
        return closing(
                posts -> classifier
                        .outputs(
                                posts.stream().map(post -> post.get(Field.TEXT)).toList())
                        .stream()
                        .map(each -> likeliest(classifier, each))
                        .toList(),
                classifier);
    }

    private static String likeliest(TextModel classifier, float[] probabilities) {
        float highest = NumberUtils.max(probabilities);
        return highest > (classifier.isMultiLabel() ? 0.5 : 0)
                ? classifier.labels().get(ArrayUtils.indexOf(probabilities, highest))
                : NONE;
    }

    private static Annotator closing(Annotator annotator, @Nullable TextModel model) {
        return new Annotator() {
            @Override
            public List<String> label(List<? extends Searchable> posts) {
                return annotator.label(posts);
            }

            @Override
            public void close() {
                Optional.ofNullable(model).ifPresent(TextModel::close);
            }
        };
    }

    /** Opens each classifier that the settings name, which downloads it, so that a wrong one fails before anything is stored. */
    public static void check(Settings settings, ModelFamily.Listener listener) throws IOException {
        for (Annotation annotation : settings.get(Keys.ANNOTATE)) {
            if (!annotation.model().equals(Annotation.OFF)) {
                open(annotation, SourceStorage.NONE, listener).close();
            }
        }
    }
}
