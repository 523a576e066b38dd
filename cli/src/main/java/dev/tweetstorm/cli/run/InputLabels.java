package dev.tweetstorm.cli.run;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.read.Labels;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.File;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Prepares the labels that a run takes from a column of its input. */
final class InputLabels {
    private static final int MOST_DIFFERENT = 100;

    private InputLabels() {}

    /** Reads the labels of the files among the sources, so that an unclear one fails before anything is stored. The result says what they mean. */
    static Settings resolve(List<String> sources, Settings settings) {
        List<TweetFile> files = !settings.readOptions().labelled()
                ? List.of()
                : TweetFile.expand(sources.stream()
                                .filter(name -> new File(name).exists())
                                .toList())
                        .stream()
                        .filter(TweetFile::isRegular)
                        .toList();
        if (files.isEmpty()) {
            return settings;
        }
        var unused = TweetFile.check(files, settings.readOptions(), notice -> {});
        Set<String> seen = new HashSet<>();
        files.forEach(file -> file.read(settings.readOptions(), notice -> {}, chunk -> IntStream.range(0, chunk.size())
                .filter(row -> seen.size() < MOST_DIFFERENT)
                .forEach(row -> seen.add(chunk.tweets().get(Field.LABEL, row)))));
        return settings.with(
                Keys.LABELS,
                new Labels(files.get(0).name(), seen, settings.get(Keys.LABELS))
                        .meanings().entrySet().stream()
                                .map(each ->
                                        each.getKey() + "=" + each.getValue().label())
                                .collect(joining(",")));
    }
}
