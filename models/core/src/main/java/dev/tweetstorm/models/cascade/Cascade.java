package dev.tweetstorm.models.cascade;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Digest;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Two models that act as one, and are closed together. The features are the first model's, and the second tokenizes only the posts
 * that are escalated.
 */
public record Cascade(Model first, Model second, double share) implements Model {
    @Override
    public String id() {
        return nameOf(first) + "+" + nameOf(second) + "@"
                + new Digest()
                        .add(first.id())
                        .add(second.id())
                        .add(Double.toString(share))
                        .finish()
                        .substring(0, 12);
    }

    private static String nameOf(Model model) {
        return StringUtils.substringBeforeLast(model.id(), "@");
    }

    @Override
    public String labeller() {
        return first.id();
    }

    @Override
    public List<Sentiment> labels() {
        return Sentiment.classes(Math.max(first.labels().size(), second.labels().size()));
    }

    /** Returns the first model's languages, because the second sees only a share of the posts. */
    @Override
    public List<String> languages() {
        return first.languages();
    }

    @Override
    public Tweets withLanguages(Tweets tweets) {
        return first.withLanguages(tweets);
    }

    @Override
    public double secondsPerPost() {
        return first.secondsPerPost() + share * second.secondsPerPost();
    }

    @Override
    public double leastSecondsPerPost() {
        return first.secondsPerPost();
    }

    /** The doubtful pairs of a post and a target are escalated as the posts are, unless the second model would judge the whole post. */
    @Override
    public Optional<Model> targetModel() {
        return second.targetModel()
                .<Model>map(better -> new Cascade(first.forMarkedTexts(), better, share))
                .or(first::targetModel);
    }

    @Override
    public Features encode(Tweets tweets) {
        return first.encode(tweets);
    }

    @Override
    public Features decode(Tweets tweets, byte[] features) {
        return first.decode(tweets, features);
    }

    @Override
    public List<String> engines() {
        return Stream.concat(first.engines().stream(), second.engines().stream())
                .distinct()
                .toList();
    }

    /** The named engine is used by whichever of the two models has it. */
    @Override
    public EngineChoice open(String engine) {
        return open(model -> model.open(model.engineOrAuto(engine)));
    }

    @Override
    public EngineChoice openOnCpu() {
        return open(Model::openOnCpu);
    }

    private EngineChoice open(Function<Model, EngineChoice> opener) {
        EngineChoice one = opener.apply(first);
        try {
            EngineChoice other = opener.apply(second);
            return new EngineChoice(
                    new CascadeEngine(this, new Scorer(first, one), new Scorer(second, other), InstantSource.system()),
                    one.detail() + "; " + other.detail(),
                    one.passedOver(),
                    one.isFallback() || other.isFallback());
        } catch (RuntimeException e) {
            one.engine().close();
            throw e;
        }
    }

    @Override
    public void describe(ObjectNode info) {
        info.put("first", first.id()).put("escalate", second.id()).put("share", share);
    }

    @Override
    public void close() {
        try (first) {
            second.close();
        }
    }
}
