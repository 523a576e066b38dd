package dev.tweetstorm.config;

import static org.apache.commons.lang3.Validate.isTrue;

import dev.tweetstorm.search.Query;
import dev.tweetstorm.tweets.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.EnumUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * A further label that a corpus gives each post. Among the corpus's rules it travels as a topic whose name no other can have.
 *
 * @param model a classifier's name, or {@link #THEMES} and the id of a definition that is stored with the corpus
 */
public record Annotation(String name, String model) {
    public static final String THEME = "theme";
    public static final String THEMES = "themes:";

    /** With this as its model, an annotation is removed. */
    public static final String OFF = "off";

    private static final String RULE = "+";
    private static final int MOST = 10;

    /** A classifier of BERT's size takes about this long for a post. */
    private static final double SECONDS = 0.02;

    static List<Annotation> parse(String text) {
        List<Annotation> all = Parsers.list(text).stream()
                .map(pair -> new Annotation(
                        StringUtils.substringBefore(pair, "=").strip(),
                        StringUtils.substringAfter(pair, "=").strip()))
                .toList();
        isTrue(
                all.size() <= MOST
                        && all.stream().map(Annotation::name).distinct().count() == all.size()
                        && all.stream().allMatch(each -> isName(each.name) && !each.model.isEmpty()),
                "up to " + MOST
                        + " of NAME=MODEL, each with a name of its own in small letters that no field or operator has, as in emotion=hf:OWNER/NAME");
        return all;
    }

    private static boolean isName(String name) {
        return name.matches("(?!day$|week$|month$|year$|language$|https?$)[a-z][a-z0-9_]{0,39}")
                && !EnumUtils.isValidEnumIgnoreCase(Query.Key.class, name)
                && !Field.NAMES.contains(name);
    }

    public static boolean isRule(Topic rule) {
        return rule.name().startsWith(RULE);
    }

    public static List<Annotation> among(List<Topic> rules) {
        return rules.stream()
                .filter(Annotation::isRule)
                .map(rule -> new Annotation(rule.name().substring(RULE.length()), rule.query()))
                .toList();
    }

    public Topic asRule() {
        return new Topic(RULE + name, model);
    }

    /** Returns the time to plan for each post of a run. */
    public static double secondsPerPost(Settings settings) {
        return SECONDS
                * (double) settings.get(Keys.ANNOTATE).stream()
                        .filter(each -> !each.model.startsWith(THEMES))
                        .count();
    }

    /** Returns it with a path that holds in any folder, if its model is a file or a folder. */
    public Annotation absolute() {
        return Files.exists(Path.of(model))
                ? new Annotation(
                        name, Path.of(model).toAbsolutePath().normalize().toString())
                : this;
    }

    @Override
    public String toString() {
        return name + "=" + model;
    }
}
