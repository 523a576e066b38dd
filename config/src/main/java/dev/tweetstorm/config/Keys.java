package dev.tweetstorm.config;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.read.ReadOptions.DateOrder;
import dev.tweetstorm.tweets.read.Role;
import java.net.InetSocketAddress;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** All settings. docs/settings.md describes each, and a test keeps the two in step. */
public final class Keys {
    private static final Map<String, Setting<?>> ALL = new LinkedHashMap<>();

    public static final Setting<String> MODEL = add("model", "default", Parsers.matching(".+", "a name or a path"));
    public static final Setting<Optional<Long>> MODEL_MEMORY =
            add("model.memory", "auto", Parsers.orAuto(Parsers::bytes));
    public static final Setting<List<String>> MODEL_LABELS = add("model.labels", "", Parsers::list);
    public static final Setting<Boolean> INT8 = add("model.int8", "false", Parsers::flag);
    public static final Setting<String> ESCALATE = add("model.escalate", "", text -> text);
    public static final Setting<Double> ESCALATE_SHARE = add("model.escalate-share", "0.2", Parsers::share);
    public static final Setting<String> ENGINE = add("engine", "auto", text -> text.toLowerCase(Locale.ROOT));
    public static final Setting<String> CORPUS =
            add("corpus", "default", Parsers.matching("[^\\p{Cc}\\p{Cs}]{1,200}", "1 to 200 characters on one line"));
    public static final Setting<Optional<Duration>> RETENTION = add(
            "retention",
            "off",
            text -> text.equalsIgnoreCase("off") ? Optional.empty() : Optional.of(Parsers.age(text)));
    public static final Setting<Path> DATA_DIR = add("data-dir", "~/.local/share/tweetstorm", Parsers::path);

    public static final Setting<Charset> ENCODING = add("input.encoding", "UTF-8", Parsers::charset);
    public static final Map<Role, Setting<String>> COLUMNS = columns();
    public static final Setting<Map<String, Sentiment>> LABELS = add("input.labels", "", Parsers::labels);
    public static final Setting<List<String>> KEEP = add("input.keep", "", Parsers::list);
    public static final Setting<List<String>> KEEP_IF_PRESENT = add("input.keep-if-present", "", Parsers::list);
    public static final Setting<DateOrder> DATE_ORDER =
            add("input.date-order", "unknown", Parsers.oneOf(DateOrder.class));
    public static final Setting<Optional<ZoneId>> ZONE = add("input.zone", "", Parsers.orEmpty(Parsers::zone));
    public static final Setting<Integer> MAX_EXPANSION =
            add("input.max-expansion", "200", Parsers.integer(1, 1_000_000));
    public static final Setting<Double> MAX_REJECTED_SHARE = add("input.max-rejected-share", "0.5", Parsers::share);

    public static final Setting<Duration> PAUSE = add("input.pause", "5m", Parsers::duration);

    public static final Setting<String> KAFKA_GROUP = add("kafka.group", "", text -> text);
    public static final Setting<Optional<Instant>> FROM_OFFSET = add("kafka.from-offset", "", Parsers::startTime);
    public static final Setting<Optional<Path>> KAFKA_CLIENT_FILE =
            add("kafka.client-file", "", Parsers.orEmpty(Parsers::path));
    /** Keys with this prefix go to Kafka's clients as they are. */
    public static final String KAFKA_CLIENT = "kafka.client.";

    public static final Setting<String> SCHEMA_REGISTRY = add(
            "kafka.schema-registry.url",
            "",
            Parsers.matching("|https?://\\S+", "an address such as http://localhost:8081"));

    public static final Setting<List<String>> KEYWORDS = add("jetstream.keywords", "", Parsers::sourceQuery);
    public static final Setting<List<String>> LANGUAGES = add("jetstream.languages", "", Parsers::list);
    public static final Setting<Duration> IDLE_TIMEOUT = add("jetstream.idle-timeout", "75s", Parsers::duration);
    public static final Setting<List<String>> JETSTREAM_HOSTS = add("jetstream.hosts", "", Parsers::list);
    public static final Setting<Boolean> DELETES = add("jetstream.deletes", "true", Parsers::flag);

    public static final Setting<Optional<Integer>> MAX_POSTS =
            add("x.max-posts", "", Parsers.orEmpty(Parsers.integer(1, 999_999_999)));
    public static final Setting<Optional<Path>> X_TOKEN_FILE = add("x.token-file", "", Parsers.orEmpty(Parsers::path));
    public static final Setting<Duration> X_SEARCH_DELAY = add("x.search-delay", "30s", Parsers::duration);
    public static final Setting<String> X_URL = add(
            "x.url",
            "https://api.x.com",
            Parsers.matching("https?://[^\\s@?#]+", "an address such as https://api.x.com"));

    public static final Setting<String> TO = add(
            "output.to",
            "",
            Parsers.matching(
                    "|kafka://[^\\s@]+", "a topic such as kafka://localhost:9092/scored, with no password in it"));
    public static final Setting<Boolean> STORE = add("output.store", "true", Parsers::flag);
    public static final Setting<Boolean> TOMBSTONES = add("output.tombstones", "false", Parsers::flag);
    public static final Setting<String> DEAD_LETTERS =
            add("output.dead-letters", "", Parsers.matching("[\\w.-]*", "a topic's name"));

    public static final Setting<Integer> BATCH_SIZE = add("batch.size", "50000", Parsers.integer(1, 1_000_000));
    public static final Setting<Duration> BATCH_MAX_WAIT = add("batch.max-wait", "1s", Parsers::duration);

    public static final Setting<String> NAME =
            add("topology.name", "tweetstorm", Parsers.matching("[A-Za-z0-9][\\w-]{0,99}", "letters, digits, - and _"));
    public static final Setting<Optional<InetSocketAddress>> NIMBUS = add(
            "topology.nimbus", "", Parsers.orEmpty(text -> Parsers.socket(text.contains(":") ? text : text + ":6627")));
    public static final Setting<Integer> WORKERS = add("topology.workers", "1", Parsers.integer(1, 1_000));
    public static final Setting<Long> WORKER_HEAP = add("topology.worker-heap", "768MiB", Parsers::bytes);
    public static final Setting<Integer> GPUS = add("topology.gpus-per-worker", "0", Parsers.integer(0, 64));
    public static final Setting<Optional<Long>> MAX_PENDING =
            add("topology.max-pending", "auto", Parsers.orAuto(Parsers::bytes));
    public static final Setting<Optional<Duration>> MESSAGE_TIMEOUT =
            add("topology.message-timeout", "auto", Parsers.orAuto(Parsers::duration));
    public static final Setting<Duration> DRAIN_TIMEOUT = add("topology.drain-timeout", "60s", Parsers::duration);

    public static final Setting<List<Annotation>> ANNOTATE = add("model.annotate", "", Annotation::parse);
    public static final Setting<Boolean> ONLY_TRACKED = add("trends.only-tracked", "false", Parsers::flag);
    public static final Setting<Duration> INTERVAL = add("trends.interval", "1m", Parsers::wholeSeconds);
    public static final Setting<Filter> FILTER = add("trends.filter", "grid", Parsers.oneOf(Filter.class));
    public static final Setting<Double> CORRELATION = add("trends.correlation", "0.5", Parsers::share);
    public static final Setting<Optional<Integer>> FILTER_BOLTS =
            add("trends.bolts", "auto", Parsers.orAuto(Parsers.integer(1, 64)));

    public static final Setting<InetSocketAddress> DASHBOARD =
            add("dashboard.address", "127.0.0.1:8420", Parsers::socket);
    public static final Setting<List<String>> DASHBOARD_HOSTS = add("dashboard.hosts", "", Parsers::list);
    public static final Setting<Boolean> DASHBOARD_WRITABLE = add("dashboard.writable", "false", Parsers::flag);

    public static final Setting<String> ALERT = add(
            "alerts.url", "", Parsers.matching("|https?://\\S+", "an address that starts with https:// or http://"));
    public static final Setting<String> ALERT_LINK = add(
            "alerts.link",
            "",
            Parsers.matching("|https?://[^\\s#]+", "the dashboard's address, such as https://moods.example/TOKEN/"));

    public static final Setting<Policy> POLICY = add("overload.policy", "shares", Parsers.oneOf(Policy.class));
    public static final Setting<Boolean> FEEDBACK = add("overload.feedback", "true", Parsers::flag);

    public static final Setting<String> URL = add(
            "asterixdb.url",
            "",
            Parsers.matching(
                    "|https?://([^\\s/?#]+@)?[^\\s@?#;]+",
                    "an address such as http://localhost:19002 or https://USER:PASSWORD@HOST, with any of /?# in the password percent-encoded"));
    public static final Setting<String> DATAVERSE = add(
            "asterixdb.dataverse",
            "TweetSentimentAnalysis",
            Parsers.matching("[A-Za-z]\\w{0,99}", "a letter and then letters, digits and _"));
    public static final Setting<Integer> TWEETS_PER_RECORD =
            add("asterixdb.tweets-per-record", "100", Parsers.integer(1, Chunk.MAX_RECORDS));
    public static final Setting<Writer> WRITER = add("asterixdb.writer", "auto", Parsers.oneOf(Writer.class));
    public static final Setting<Optional<List<InetSocketAddress>>> FEED_SOCKET =
            add("asterixdb.feed-socket", "auto", Parsers.orAuto(text -> Stream.of(text.split(",", -1))
                    .map(socket -> Parsers.socket(socket.strip()))
                    .toList()));
    public static final Setting<Integer> WRITERS = add("asterixdb.writers", "2", Parsers.integer(1, 64));
    public static final Setting<Duration> WRITE_TIMEOUT = add("asterixdb.write-timeout", "60s", Parsers::duration);
    public static final Setting<Long> SERVER_HEAP = add("asterixdb.embedded-heap", "2GiB", Parsers::bytes);

    public static final Setting<Optional<InetSocketAddress>> PROMETHEUS =
            add("metrics.prometheus", "", Parsers.orEmpty(Parsers::socket));

    /** How posts are written. {@code AUTO} uses a feed if it has a socket, else HTTP. {@code FEED} uses the binary feed if the server has it, else the {@code JSON} one. */
    public enum Writer {
        AUTO,
        HTTP,
        FEED,
        JSON
    }

    /** How the mood is estimated, if at all. */
    public enum Filter {
        GRID,
        ENSEMBLE,
        OFF
    }

    /** How the capacity is divided among priority classes. */
    public enum Policy {
        SHARES,
        STRICT
    }

    private Keys() {}

    /** Returns all settings by key, in the order of the docs. */
    public static Map<String, Setting<?>> all() {
        return Collections.unmodifiableMap(ALL);
    }

    public static String flagOf(Setting<?> setting) {
        return "--" + setting.key().substring(setting.key().indexOf('.') + 1);
    }

    public static Setting<String> column(Role role) {
        return requireNonNull(COLUMNS.get(role));
    }

    private static Map<Role, Setting<String>> columns() {
        Map<Role, Setting<String>> columns = new EnumMap<>(Role.class);
        for (Role role : Role.values()) {
            columns.put(role, add("input." + role.word() + "-column", "", text -> text));
        }
        return Collections.unmodifiableMap(columns);
    }

    private static <T> Setting<T> add(String key, String defaultValue, Function<String, T> parser) {
        Setting<T> setting = new Setting<>(key, defaultValue, parser);
        ALL.put(key, setting);
        return setting;
    }
}
