package dev.tweetstorm.models.transformer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** BERTweet's tokenizer (Nguyen, Vu and Nguyen 2020), whose files are those of fastBPE and fairseq. */
final class Bertweet {
    static final String MERGES = "bpe.codes";
    static final int UNKNOWN = 3;

    /** The merges lead through pieces that the model has no id for, and the tokenizer's library needs one. Theirs start here. */
    static final int FIRST_UNKNOWN = 1 << 24;

    private static final String END = "</w>";
    private static final Pattern TOKEN =
            Pattern.compile("(?U)(?i:https?:|www\\.)\\S+|[@#]\\w+|[<>]?[:;=8][-o*']?[)\\](\\[dDpP/:}{@|\\\\]|<3"
                    + "|\\p{L}[\\p{L}'_-]+\\p{L}|[+-]?\\d+[,/.:-]\\d+[+-]?|\\w+|\\.(?: ?\\.)++|\\S");

    private Bertweet() {}

    static boolean isIn(Path folder, Config config) {
        return config.isRoberta() && Files.exists(folder.resolve(MERGES)) && Files.exists(folder.resolve("vocab.txt"));
    }

    /** Fills in a tokenizer.json, and returns the ids of its tokens. */
    static JsonNode describe(Path folder, ObjectNode tokenizer) throws IOException {
        Config.JSON.readerForUpdating(tokenizer).readValue("""
                {"pre_tokenizer": {"type": "Split", "pattern": {"Regex": "\\\\S+\\\\n?"}, "behavior": "Removed", "invert": true},
                 "model": {"type": "BPE", "unk_token": "<unk>", "end_of_word_suffix": "</w>",
                   "vocab": {"<s>": 0, "<pad>": 1, "</s>": 2, "<unk>": 3}}}""");
        ObjectNode ids = tokenizer.withObject("/model/vocab");
        for (String line : Files.readAllLines(folder.resolve("vocab.txt"))) {
            String piece = StringUtils.substringBeforeLast(line.strip(), " ");
            ids.put(piece.endsWith("@@") ? Strings.CS.removeEnd(piece, "@@") : piece + END, ids.size());
        }
        for (String line : Files.readAllLines(folder.resolve(MERGES))) {
            String[] parts = StringUtils.split(line, ' ');
            if (parts.length == 3) {
                tokenizer.withArray("/model/merges").add(parts[0] + " " + parts[1]);
                Stream.of(parts[0], parts[1], parts[0] + parts[1])
                        .filter(piece -> !ids.has(piece))
                        .forEach(piece -> ids.put(piece, FIRST_UNKNOWN + ids.size()));
            }
        }
        return ids;
    }

    /** Parts words from signs, and replaces mentions, links and emoji, for a model whose settings ask for that. */
    static String normalize(String tweet) {
        return TOKEN.matcher(tweet.replace('’', '\'').replace("…", "..."))
                .results()
                .map(token -> replaced(token.group()) + " ")
                .collect(joining())
                .replace("cannot ", "can not ")
                .replaceAll("(?<!ca|ai)n't |'(m|re|s|ll|d|ve) ", " $0");
    }

    private static String replaced(String token) {
        int first = token.codePointAt(0);
        if (first == '@' || Strings.CI.startsWithAny(token, "http", "www")) {
            return first == '@' ? "@USER" : "HTTPURL";
        }
        return first >= 0x2600 && Character.getType(first) == Character.OTHER_SYMBOL
                ? ":"
                        + requireNonNull(Character.getName(first))
                                .toLowerCase(Locale.ROOT)
                                .replace(' ', '_') + ":"
                : token;
    }
}
