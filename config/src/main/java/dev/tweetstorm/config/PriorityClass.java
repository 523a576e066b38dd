package dev.tweetstorm.config;

import dev.tweetstorm.tweets.faults.UsageException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Posts that share a priority and a delay target. A post belongs if it matches an item of every non-empty list. */
public record PriorityClass(
        String name,
        int priority,
        Duration target,
        Shedding shed,
        List<String> sources,
        List<String> keywords,
        List<String> languages,
        List<String> authors) {
    static final String PREFIX = "classes.";
    private static final String REST = "other";
    private static final int MOST = 32;

    private static final Setting<Integer> PRIORITY = new Setting<>("priority", "", Parsers.integer(1, 1_000_000));
    private static final Setting<Duration> TARGET = new Setting<>("target", "", Parsers::duration);
    private static final Setting<Shedding> SHED = new Setting<>("shed", "defer", Parsers.oneOf(Shedding.class));
    private static final Setting<List<String>> SOURCES = new Setting<>("sources", "", Parsers::list);
    private static final Setting<List<String>> KEYWORDS = new Setting<>("keywords", "", Parsers::sourceQuery);
    private static final Setting<List<String>> LANGUAGES = new Setting<>("languages", "", Parsers::list);
    private static final Setting<List<String>> AUTHORS = new Setting<>("authors", "", Parsers::list);

    /** The keys under {@code classes.NAME}. */
    static final List<Setting<?>> FIELDS = List.of(PRIORITY, TARGET, SHED, SOURCES, KEYWORDS, LANGUAGES, AUTHORS);

    public enum Shedding {
        DEFER,
        DROP,
        NEVER
    }

    /** Returns the setting that a key such as {@code classes.urgent.target} stands for. */
    static Optional<Setting<?>> field(String key) {
        return FIELDS.stream()
                .filter(field -> key.matches("classes\\.[A-Za-z0-9][\\w-]{0,39}\\." + field.key()))
                .findFirst();
    }

    /**
     * Returns the classes from the highest priority down. If there are some and none takes every post, a catch-all
     * class with priority 0 is added.
     *
     * @throws UsageException if they are incomplete, or contradict each other
     */
    public static List<PriorityClass> all(Settings settings) {
        List<PriorityClass> classes = new ArrayList<>(settings.under(PREFIX).keySet().stream()
                .map(key -> key.substring(0, key.indexOf('.')))
                .distinct()
                .map(name -> of(name, settings.under(PREFIX + name + ".")))
                .sorted(Comparator.comparingInt(PriorityClass::priority).reversed())
                .toList());
        List<String> open = classes.stream()
                .filter(PriorityClass::takesAll)
                .map(PriorityClass::name)
                .toList();
        if (open.size() > 1) {
            throw new UsageException("only one class can take all other posts, and " + String.join(" and ", open)
                    + " do; give sources, keywords, languages or authors");
        }
        if (classes.size() > MOST) {
            throw new UsageException("there can be " + MOST + " classes at most, not " + classes.size());
        }
        if (open.isEmpty() && !classes.isEmpty()) {
            if (classes.stream().anyMatch(each -> each.name.equals(REST))) {
                throw new UsageException(
                        "'" + REST + "' is the class of all other posts; rename the one that has conditions");
            }
            Duration longest = classes.stream()
                    .map(PriorityClass::target)
                    .max(Comparator.naturalOrder())
                    .orElseThrow();
            classes.add(
                    new PriorityClass(REST, 0, longest, Shedding.DEFER, List.of(), List.of(), List.of(), List.of()));
        }
        return List.copyOf(classes);
    }

    private static PriorityClass of(String name, Map<String, String> values) {
        if (!values.containsKey(PRIORITY.key()) || !values.containsKey(TARGET.key())) {
            throw new UsageException(
                    "class " + name + " needs both " + PREFIX + name + ".priority and " + PREFIX + name + ".target");
        }
        return new PriorityClass(
                name,
                PRIORITY.in(values),
                TARGET.in(values),
                SHED.in(values),
                SOURCES.in(values),
                KEYWORDS.in(values),
                LANGUAGES.in(values),
                AUTHORS.in(values));
    }

    /** Returns whether it has no condition, and so gets the posts that no other class takes. */
    public boolean takesAll() {
        return Stream.of(sources, keywords, languages, authors).allMatch(List::isEmpty);
    }
}
