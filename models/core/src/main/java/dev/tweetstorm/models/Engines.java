package dev.tweetstorm.models;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.UsageException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** The one gate that picks an engine and explains its choice. */
public final class Engines {
    public static final String AUTO = "auto";

    /** Every engine's name, in the order in which {@code auto} tries them; scalar always works. */
    public static final List<String> NAMES = List.of("cuda", "simd", "scalar", "dl4j");

    /** Found once, as AsterixDB may close the class loader under a feed that goes on running. */
    private static final List<EngineProvider> PROVIDERS =
            ServiceLoader.load(EngineProvider.class, Engines.class.getClassLoader()).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();

    private Engines() {}

    /**
     * An open engine.
     *
     * @param detail what it runs on
     * @param passedOver why each faster engine was not taken, by name
     * @param isFallback whether a slower engine was taken than this machine should be able to run
     */
    public record Choice(Engine engine, String detail, Map<String, String> passedOver, boolean isFallback) {

        /** As "scalar (plain Java; not simd: ...)". */
        public String describe() {
            return passedOver.entrySet().stream()
                    .map(other -> "; not " + other.getKey() + ": " + other.getValue())
                    .collect(joining("", engine.name() + " (" + detail, ")"));
        }
    }

    /** Opens the named engine, or with {@code auto} the fastest that works. A named engine never falls back. */
    public static Choice open(String name, Model model) {
        return first(name, name.equals(AUTO) ? NAMES : List.of(name), model);
    }

    /** Opens the fastest engine that needs no GPU. */
    public static Engine openOnCpu(Model model) {
        return first(AUTO, List.of("simd", "scalar"), model).engine();
    }

    private static Choice first(String name, List<String> candidates, Model model) {
        Optional<Choice> own = model.ownEngine();
        if (own.isPresent() && name.equals(AUTO)) {
            return own.get();
        }
        Map<String, String> passedOver = new LinkedHashMap<>();
        boolean isFallback = false;
        for (String candidate : candidates) {
            try {
                EngineProvider provider = provider(candidate);
                String detail = provider.probe();
                return new Choice(provider.open(model), detail, passedOver, isFallback);
            } catch (EngineUnavailableException e) {
                passedOver.put(candidate, e.getMessage());
                isFallback |= !e.isAbsent();
            }
        }
        throw new EngineUnavailableException(
                "engine " + name + " cannot run: " + String.join("; ", passedOver.values()));
    }

    public static EngineProvider provider(String name) {
        if (!NAMES.contains(name)) {
            throw new UsageException("there is no engine '" + name + "'; use auto, " + String.join(", ", NAMES));
        }
        for (EngineProvider provider : PROVIDERS) {
            if (provider.name().equals(name)) {
                return provider;
            }
        }
        throw EngineUnavailableException.absent("this build does not hold it");
    }
}
