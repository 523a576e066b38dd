package dev.tweetstorm.models.dl4j;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tweetstorm.tweets.Utf8;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;

/** A vocabulary as users keep it beside a network: a word on each line, perhaps with its index, or a JSON object of indexes. */
final class WordList {
    private static final int MAX_BYTES = 64 << 20;
    private static final Pattern INDEXED = Pattern.compile("\"?(.+?)\"?[ \\t]*[ \\t,;][ \\t]*\"?(\\d{1,9})\"?");

    private WordList() {}

    static String read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return text(in, file.toString());
        }
    }

    static String text(InputStream in, String name) throws IOException {
        byte[] bytes = BOMInputStream.builder().setInputStream(in).get().readNBytes(MAX_BYTES + 1);
        if (bytes.length > MAX_BYTES || !Utf8.isValid(bytes, 0, bytes.length)) {
            throw new IllegalArgumentException(name + " must be UTF-8 text of " + (MAX_BYTES >> 20) + " MiB at most");
        }
        return new String(bytes, UTF_8);
    }

    /** The words from id 1 on, for an embedding of that many rows. A word for row 0, the padding, is dropped. */
    static List<String> parse(String text, int rows) throws IOException {
        List<String> lines =
                text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
        Map<String, Integer> indexes = text.matches("(?s)\\s*\\{\\s*\".*")
                ? new ObjectMapper().readValue(text, new TypeReference<Map<String, Integer>>() {})
                : indexes(lines);
        if (indexes.isEmpty() && (lines.size() == rows || lines.size() == rows - 1)) {
            return lines.subList(lines.size() - (rows - 1), lines.size());
        }
        SortedMap<Integer, String> words = new TreeMap<>();
        indexes.forEach((word, index) -> words.put(index, word));
        SortedMap<Integer, String> used = words.subMap(1, rows);
        if (used.size() != rows - 1) {
            throw new IllegalArgumentException(
                    "its embedding has " + rows + " rows, so it needs a word for each id from 1 to " + (rows - 1)
                            + ", and the vocabulary has " + (indexes.isEmpty() ? lines.size() : used.size()));
        }
        return List.copyOf(used.values());
    }

    /** Empty unless every line, but for a header, is a word and a number. */
    private static Map<String, Integer> indexes(List<String> lines) {
        Map<String, Integer> indexes = new HashMap<>();
        for (int at = 0; at < lines.size(); at++) {
            Matcher line = INDEXED.matcher(lines.get(at));
            if (lines.get(at).length() < 1_000 && line.matches()) {
                indexes.put(line.group(1), Integer.valueOf(line.group(2)));
            } else if (at > 0) {
                return Map.of();
            }
        }
        return indexes;
    }
}
