package dev.tweetstorm.cli.insight;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.themes.ThemeFinder;
import dev.tweetstorm.insights.themes.ThemeTrainer;
import dev.tweetstorm.insights.themes.Themes;
import dev.tweetstorm.models.TextModel;
import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/**
 * The themes that a corpus has under one name.
 *
 * @param filter says of which posts they are found and counted. All posts get them
 */
record CorpusThemes(Figures figures, Settings settings, String name, Filter filter) {
    /** Themes are found in this many posts at most. An encoder takes about a minute for them. */
    private static final int MOST_GROUPED = 20_000;

    private static final int MOST_COUNTED = 200_000;
    private static final int EXAMPLES = 3;
    private static final int LONGEST_EXAMPLE = 300;

    record Size(String name, long posts, List<String> examples) {}

    record Found(Themes themes, List<Size> sizes) {}

    /** Some posts by their keys, and so in a random order, and the share of all that they are. */
    private record Read(List<Searchable> posts, double share) {}

    Themes current() throws IOException {
        Optional<Annotation> annotation = figures.corpus().annotation(name);
        if (annotation.isPresent() && !annotation.get().model().startsWith(Annotation.THEMES)) {
            throw new UsageException("the " + name + " of these posts comes from "
                    + annotation.get().model() + "; tweetstorm corpora --annotate " + name + "=off removes it");
        }
        return annotation.isEmpty()
                ? Themes.NONE
                : Themes.parse(figures.store().themes(annotation.get().model()).orElseThrow());
    }

    /** Gives every post these themes, and returns when the stored ones have them. */
    void save(Themes themes) throws IOException, InterruptedException {
        Store store = figures.store();
        String corpus = figures.corpus().id();
        String id =
                themes.names().isEmpty() ? Annotation.OFF : store.notes().saveThemes(corpus, name, themes.definition());
        store.corpora().update(corpus, before -> before.annotating(new Annotation(name, id)));
        Database.upkeep(store, settings).annotate(corpus);
        store.notes()
                .remove(figures.corpus().annotation(name).map(Annotation::model).filter(old -> !old.equals(id)).stream()
                        .toList());
    }

    private Read read(int wanted, Field... fields) throws IOException {
        SortedMap<String, Searchable> posts = new TreeMap<>();
        double share = figures.store().posts().forSomeWithLabel(filter, List.of(fields), wanted, 1, (post, own) -> {
            Map<Field, String> values = Stream.of(fields).collect(toMap(field -> field, own::get));
            posts.put(
                    post.key(),
                    new Searchable.Unscored(
                            field -> field == Field.TEXT ? post.text() : values.getOrDefault(field, "")));
        });
        return new Read(List.copyOf(posts.values()), share);
    }

    Found find(int count, long seed, @Nullable TextModel encoder, String encoderName) throws IOException {
        Themes before = current();
        Read read = read(MOST_GROUPED);
        List<String> topicWords = figures.corpus().topics().stream()
                .map(Topic::parsed)
                .flatMap(Query::terms)
                .flatMap(term -> term instanceof Query.Phrase phrase ? phrase.words().stream() : Stream.empty())
                .map(Query.Word::text)
                .toList();
        List<Searchable> posts = read.posts.subList(0, Math.min(MOST_GROUPED, read.posts.size()));
        ThemeFinder finder =
                new ThemeFinder(posts.stream().map(post -> post.get(Field.TEXT)).toList(), topicWords);
        Map<String, float[]> known = new HashMap<>();
        Function<List<String>, List<float[]>> encode = texts -> {
            List<String> fresh = texts.stream()
                    .distinct()
                    .filter(text -> !known.containsKey(text))
                    .toList();
            Iterator<String> next = fresh.iterator();
            requireNonNull(encoder).outputs(fresh).forEach(vector -> known.put(next.next(), vector));
            return texts.stream().map(known::get).toList();
        };
        Themes themes = (encoder == null
                        ? finder.byWords(count, seed)
                        : finder.byEncoder(count, seed, encoderName, encode))
                .withRulesOf(before);
        return new Found(
                themes,
                sizes(
                        new Read(posts, read.share * posts.size() / read.posts.size()),
                        themes.labeller(encode).label(posts)));
    }

    List<Size> sizes() throws IOException {
        Read read = read(MOST_COUNTED, Field.ANNOTATIONS);
        KeptField label = new KeptField(name);
        return sizes(
                read,
                read.posts.stream()
                        .map(post -> label.valuesIn(post)
                                .map(JsonNode::asText)
                                .findAny()
                                .orElse(""))
                        .toList());
    }

    private static List<Size> sizes(Read read, List<String> labels) {
        if (read.share < 1) {
            Terminal.say(Terminal.format(
                    "The numbers are estimates from %,d posts; tweetstorm summary --by counts them all.",
                    read.posts.size()));
        }
        return IntStream.range(0, labels.size())
                .filter(i -> !labels.get(i).isEmpty())
                .boxed()
                .collect(groupingBy(
                        labels::get, Collectors.mapping(i -> read.posts.get(i).get(Field.TEXT), Collectors.toList())))
                .entrySet()
                .stream()
                .map(each -> new Size(
                        each.getKey(),
                        Math.round(each.getValue().size() / read.share),
                        examples(each.getKey(), each.getValue())))
                .sorted(Comparator.comparing((Size size) -> -size.posts).thenComparing(Size::name))
                .toList();
    }

    /** Posts that have the words of a theme's name come first. */
    private static List<String> examples(String theme, List<String> texts) {
        List<String> words = List.of(StringUtils.split(theme, "- "));
        return texts.stream()
                .limit(2_000)
                .distinct()
                .sorted(Comparator.comparing(text -> -words.stream()
                        .filter(word -> Strings.CI.contains(text, word))
                        .count()))
                .limit(EXAMPLES)
                .map(text -> Utf8.shortened(text, LONGEST_EXAMPLE))
                .toList();
    }

    /** Returns the stored posts that have a value in a kept field, with that as their label. */
    List<ThemeTrainer.Example> examples(String field) throws IOException {
        if (!figures.store().namesIn(List.of(figures.corpus())).isKept(field)) {
            throw new UsageException("the corpus has kept no field " + field
                    + "; name a file that has it, or load the posts with --keep " + field);
        }
        KeptField label = new KeptField(field);
        return read(MOST_COUNTED, Field.EXTRA).posts.stream()
                .flatMap(post -> label.valuesIn(post)
                        .map(JsonNode::asText)
                        .filter(value -> !Labels.isMissing(value))
                        .limit(1)
                        .map(value -> new ThemeTrainer.Example(post.get(Field.TEXT), value.strip())))
                .toList();
    }
}
