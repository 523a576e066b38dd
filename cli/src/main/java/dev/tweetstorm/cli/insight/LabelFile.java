package dev.tweetstorm.cli.insight;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.cli.common.Rejects;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Setting;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.checked.RandomSample;
import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.search.Tokens;
import dev.tweetstorm.store.model.CheckedPost;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.store.upkeep.LabelChanges;
import dev.tweetstorm.tweets.CheckedLabel;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.Role;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/**
 * The labelled rows of a table that people have filled in.
 *
 * @param skipped how many rows with no label lie between them
 */
record LabelFile(List<Row> rows, int skipped) {
    static final String LABEL = "label";

    /** A spreadsheet rounds long ids, so a sample has this column too. */
    static final String KEY = "key";

    private static final int IDS_AT_ONCE = 2_000;

    /** A table without keys is taken for a sample only if this share of its rows were drawn. */
    private static final double LEAST_DRAWN = 0.9;

    /** People skip the hard posts, so the rest are no longer random if more than this share was skipped. */
    private static final double MOST_SKIPPED = 0.1;

    record Row(String id, String key, String text, String topic, CheckedLabel label) {}

    /** These count the rows by how their posts were chosen, and those that have no post. */
    record Matches(int random, int picked, int unmatched) {
        Matches plus(Matches other) {
            return new Matches(random + other.random, picked + other.picked, unmatched + other.unmatched);
        }
    }

    /** The labels' column is never guessed, as an export has the model's own under the name sentiment. */
    static LabelFile read(TweetFile file, Settings settings, Map<String, Sentiment> meanings) {
        Setting<String> column = Keys.column(Role.LABEL);
        Settings reading = (settings.isSet(column) ? settings : settings.with(column, LABEL))
                .with(Keys.KEEP_IF_PRESENT, KEY + ",topic");
        try {
            var unused = TweetFile.check(List.of(file), reading.readOptions(), notice -> {});
        } catch (UserException noText) {
            // Ids and labels are enough, but every reader wants a text.
            reading = reading.with(
                    Keys.column(Role.TEXT), StringUtils.defaultIfEmpty(settings.get(Keys.column(Role.ID)), "id"));
            requireReadable(file, reading, noText);
        }
        List<Tweets> parts = new ArrayList<>();
        try (Rejects rejects = new Rejects(null)) {
            file.read(reading.readOptions(), notice -> {}, chunk -> {
                rejects.add(chunk);
                parts.add(chunk.tweets());
            });
        }
        Labels labels = new Labels(file.name(), parts, meanings);
        List<Row> rows = new ArrayList<>();
        int skipped = 0;
        int blanks = 0;
        for (Tweets tweets : parts) {
            for (int row = 0; row < tweets.size(); row++) {
                Searchable post = new Searchable.Row(tweets, row, null);
                Optional<CheckedLabel> label = labels.checked(post.get(Field.LABEL));
                label.ifPresent(given -> rows.add(new Row(
                        post.get(Field.ID), kept(post, KEY), post.get(Field.TEXT), kept(post, "topic"), given)));
                skipped += label.isPresent() ? blanks : 0;
                blanks = label.isPresent() || rows.isEmpty() ? 0 : blanks + 1;
            }
        }
        return new LabelFile(rows, skipped);
    }

    private static void requireReadable(TweetFile file, Settings reading, UserException otherwise) {
        try {
            var unused = TweetFile.check(List.of(file), reading.readOptions(), notice -> {});
        } catch (UserException e) {
            throw otherwise;
        }
    }

    private static String kept(Searchable post, String name) {
        return new KeptField(name)
                .valuesIn(post)
                .map(value -> value.asText().strip())
                .findFirst()
                .orElse("");
    }

    Matches addTo(LabelChanges changes, Figures figures) throws IOException {
        Map<String, CheckedPost> drawn = RandomSample.checkedIn(figures).stream()
                .filter(post -> !post.draw().isEmpty())
                .collect(toMap(CheckedPost::key, post -> post, (one, same) -> one));
        Map<String, List<CheckedPost>> byId =
                postsById(figures, rows.stream().map(Row::id).distinct().toList());
        List<Map.Entry<Row, CheckedPost>> matched = new ArrayList<>();
        for (Row row : rows) {
            List<CheckedPost> same = byId.getOrDefault(row.id, List.of());
            Optional.ofNullable(drawn.get(row.key))
                    .or(() -> same.stream()
                            .filter(post -> same.size() == 1
                                    || Tokens.fold(post.text())
                                            .equals(Tokens.fold(StringUtils.stripStart(row.text, "'"))))
                            .findFirst())
                    .ifPresent(post -> matched.add(Map.entry(row, post)));
        }
        boolean isSample = matched.stream()
                        .filter(each -> drawn.containsKey(each.getValue().key()))
                        .count()
                >= LEAST_DRAWN * matched.size();
        boolean isBiased = isSample && skipped > MOST_SKIPPED * rows.size();
        if (isSample && skipped > 0) {
            Terminal.say(Terminal.format(
                    "%,d rows of the sample were skipped%s. Label them, and import it again.",
                    skipped, isBiased ? ", so the rest cannot count as random" : ", which can bias the figures"));
        }
        int random = 0;
        for (Map.Entry<Row, CheckedPost> each : matched) {
            CheckedPost post = each.getValue();
            if (!isBiased
                    && drawn.containsKey(post.key())
                    && (isSample || each.getKey().key.equals(post.key()))) {
                changes.answer(post.id(), post.key(), each.getKey().label);
                random++;
            } else {
                changes.correct(post.id(), post.key(), each.getKey().label, each.getKey().topic);
            }
        }
        return new Matches(random, matched.size() - random, rows.size() - matched.size());
    }

    private static Map<String, List<CheckedPost>> postsById(Figures figures, List<String> ids) throws IOException {
        Map<String, List<CheckedPost>> posts = new HashMap<>();
        for (int from = 0; from < ids.size(); from += IDS_AT_ONCE) {
            Filter filter = Filter.of(figures.corpus().id());
            filter.ids = ids.subList(from, Math.min(ids.size(), from + IDS_AT_ONCE));
            figures.store().posts().forEachWithLabel(filter, List.of(), (post, fields) -> posts.computeIfAbsent(
                            post.id(), any -> new ArrayList<>())
                    .add(post));
        }
        return posts;
    }
}
