package dev.tweetstorm.config;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.Role;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Checked values for the {@link Keys}. They travel to workers inside the spouts and bolts, so Storm UI never shows them. */
public final class Settings implements Serializable {
    public static final Settings DEFAULTS = new Settings(Map.of());

    private final Map<String, String> values;

    private Settings(Map<String, String> values) {
        this.values = Map.copyOf(values);
    }

    public <T> T get(Setting<T> setting) {
        return setting.in(values);
    }

    /** Returns whether the user gave the setting a value. */
    public boolean isSet(Setting<?> setting) {
        return values.containsKey(setting.key());
    }

    /** Returns whether the value equals the default, even if the user gave it. */
    public boolean isDefault(Setting<?> setting) {
        return get(setting).equals(DEFAULTS.get(setting));
    }

    public Settings with(Setting<?> setting, String value) {
        return with(Map.of(setting.key(), value));
    }

    /** @throws UsageException naming every unknown key and every bad value */
    public Settings with(Map<String, String> overrides) {
        List<String> errors = new ArrayList<>();
        new TreeMap<>(overrides).forEach((key, value) -> {
            Setting<?> setting = PriorityClass.field(key)
                    .or(() -> Topic.field(key))
                    .orElse(Keys.all().get(key));
            if (setting == null && key.startsWith(Keys.KAFKA_CLIENT)) {
                return;
            }
            if (setting == null) {
                errors.add("unknown setting '" + key + "'" + nearMiss(key));
                return;
            }
            try {
                var unused = setting.parser().apply(value);
            } catch (IllegalArgumentException e) {
                errors.add(key + " must be " + e.getMessage()
                        + (value.contains("@") || key.endsWith(".url") ? "" : ", not '" + value + "'"));
            }
        });
        if (!errors.isEmpty()) {
            throw new UsageException(String.join("; ", errors));
        }
        Map<String, String> merged = new HashMap<>(values);
        merged.putAll(overrides);
        return new Settings(merged);
    }

    /** Returns the values whose keys have this prefix, by the rest of their keys. */
    public Map<String, String> under(String prefix) {
        Map<String, String> found = new TreeMap<>();
        values.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                found.put(key.substring(prefix.length()), value);
            }
        });
        return found;
    }

    /** Names where a run's posts go, for a message about waiting. */
    public String sinkNames() {
        return !get(Keys.STORE) ? "Kafka" : get(Keys.TO).isEmpty() ? "AsterixDB" : "AsterixDB or Kafka";
    }

    public ModelSpec model() {
        return new ModelSpec(
                get(Keys.MODEL),
                modelMemory(),
                get(Keys.MODEL_LABELS),
                get(Keys.INT8),
                get(Keys.ESCALATE),
                get(Keys.ESCALATE_SHARE));
    }

    /** Returns how many bytes of weights a model that is kept on disk may cache in this JVM. */
    public long modelMemory() {
        return modelMemory(Runtime.getRuntime().maxMemory());
    }

    /** Returns that limit for a JVM with this heap, which has to hold two models during a swap. */
    public long modelMemory(long heap) {
        long memory = get(Keys.MODEL_MEMORY).orElse(heap / 6);
        if (memory > heap / 3) {
            throw new UsageException("model.memory may be a third of the heap at most, which is " + ((heap / 3) >> 20)
                    + "MiB; lower it, or raise the heap");
        }
        return memory;
    }

    public Settings without(String prefix) {
        Map<String, String> kept = new HashMap<>(values);
        kept.keySet().removeIf(key -> key.startsWith(prefix));
        return new Settings(kept);
    }

    public ReadOptions readOptions() {
        Map<Role, String> columns = new EnumMap<>(Role.class);
        Keys.COLUMNS.forEach((role, setting) -> {
            if (!get(setting).isEmpty()) {
                columns.put(role, get(setting));
            }
        });
        List<String> keep = Stream.concat(get(Keys.KEEP).stream(), get(Keys.KEEP_IF_PRESENT).stream())
                .distinct()
                .toList();
        return new ReadOptions(
                get(Keys.ENCODING),
                columns,
                keep.containsAll(ReadOptions.KEEP_ALL) ? ReadOptions.KEEP_ALL : keep,
                get(Keys.KEEP),
                new ReadOptions.Times(get(Keys.DATE_ORDER), get(Keys.ZONE), false),
                columns.containsKey(Role.LABEL),
                get(Keys.MAX_REJECTED_SHARE),
                get(Keys.MAX_EXPANSION));
    }

    private static String nearMiss(String key) {
        if (key.startsWith(PriorityClass.PREFIX)) {
            return " (a class has a name of letters, digits, - and _, and under that "
                    + PriorityClass.FIELDS.stream().map(Setting::key).collect(joining(", ")) + ")";
        }
        if (key.startsWith(Topic.PREFIX)) {
            return " (a topic has a name of up to 40 letters, digits, - and _, and not 'all', as in --track acme=@acme,#acme)";
        }
        LevenshteinDistance distance = new LevenshteinDistance(3);
        String typed = key.toLowerCase(Locale.ROOT);
        return Keys.all().keySet().stream()
                .filter(known -> distance.apply(typed, known) >= 0 || known.endsWith("." + typed))
                .min(Comparator.comparing(known -> distance.apply(typed, known)))
                .map(known -> " (did you mean " + known + "?)")
                .orElse(" (docs/settings.md lists them)");
    }
}
