package dev.tweetstorm.spouts.kafka;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.tweets.Checkpoints;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Some topics of one Kafka cluster. {@code start} is null until it is planned. */
public record KafkaSource(
        KafkaAddress address, Settings settings, @Nullable KafkaStart start) implements Source {
    public KafkaSource(String url, Settings settings) {
        this(KafkaAddress.parse(url), settings, null);
    }

    private KafkaGroup group() {
        return new KafkaGroup(address, start == null ? settings : settings.with(Keys.KAFKA_GROUP, start.group()));
    }

    @Override
    public void check(boolean onCluster, Consumer<String> notices) {
        var unusedIfSound = RegistryClient.of(settings, group().config.getKafkaProps());
        group().check(notices);
    }

    @Override
    public Source planned(Checkpoints checkpoints, Consumer<String> notices) throws IOException {
        return new KafkaSource(address, settings, KafkaStart.plan(group(), settings, checkpoints, notices));
    }

    @Override
    public boolean isPartitioned() {
        return true;
    }

    @Override
    public boolean isNamed(String origin, String named) {
        String topic = StringUtils.substringBetween(origin, "kafka:", "/");
        return origin.startsWith("kafka:")
                && (named.equals(topic) || (named.startsWith(KafkaAddress.SCHEME) && named.endsWith("/" + topic)));
    }

    @Override
    public List<String> aliases() {
        return address.topics().stream()
                .flatMap(topic -> Stream.of(topic, KafkaAddress.SCHEME + address.brokers() + "/" + topic))
                .toList();
    }

    @Override
    public Map<String, Object> forStormUi() {
        return group().forLagPanel();
    }

    @Override
    public SourceReader open(Context context) {
        return new KafkaReader(
                group(),
                new KafkaOffsets(requireNonNull(start), context.storage().checkpoints()),
                settings);
    }
}
