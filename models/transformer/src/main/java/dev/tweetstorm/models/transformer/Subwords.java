package dev.tweetstorm.models.transformer;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Html;
import dev.tweetstorm.tweets.text.Utf8;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** A model's own tokenizer, by Hugging Face's library. Any thread may call it. */
final class Subwords implements AutoCloseable {
    static final String FILE = "tokenizer.json";
    static final String SETTINGS = "tokenizer_config.json";

    /** This bit of an id says that the token begins another piece of a long text. Each piece has its own special tokens. */
    static final int NEXT_PIECE = 1 << 30;

    /** This bit says that the token belongs to the second text of a pair. */
    static final int SECOND_TEXT = 1 << 29;

    private static final int LONGEST_ASPECT = 60;

    private static final Pattern MENTION = Pattern.compile("(?<!\\S)@\\S+");
    private static final Pattern LINK = Pattern.compile("(?<!\\S)http\\S*");

    private final TokenizersLibrary library;
    private final long handle;
    final boolean mask;
    private final boolean normalizesTweets;

    /** Ids from this one on are not the model's, and stand for its unknown token. */
    private final int firstUnknown;

    final int mostTokens;

    Subwords(Path folder, Config config, boolean mask) throws IOException {
        this.mask = mask;
        JsonNode settings = Files.exists(folder.resolve(SETTINGS))
                ? Config.parse(config.origin(), folder.resolve(SETTINGS))
                : Config.JSON.createObjectNode();
        boolean isBertweet = Bertweet.isIn(folder, config);
        normalizesTweets = isBertweet && settings.path("normalization").asBoolean();
        firstUnknown = isBertweet ? Bertweet.FIRST_UNKNOWN : Integer.MAX_VALUE;
        String json = TokenizerJson.of(folder, config, settings);
        mostTokens = (int) Math.max(
                3,
                Math.min(config.mostTokens(), settings.path("model_max_length").asDouble(Double.MAX_VALUE)));
        library = library();
        try {
            handle = library.createTokenizerFromString(json);
        } catch (RuntimeException e) {
            throw config.refusal("is damaged: its tokenizer cannot be read: " + e.getMessage());
        }
        library.disablePadding(handle);
        library.setTruncation(handle, mostTokens, "ONLY_FIRST", 0);
    }

    /** DJL's own wrapper reports its use, and on a machine with a GPU its loader downloads another build, unless they are told not to. */
    private static TokenizersLibrary library() {
        System.setProperty("OPT_OUT_TRACKING", "true");
        System.setProperty("ai.djl.offline", "true");
        System.setProperty("RUST_FLAVOR", "cpu");
        try {
            LibUtils.checkStatus();
        } catch (RuntimeException e) {
            throw new UserException(
                    "the tokenizer's library cannot be loaded: " + ExceptionUtils.getRootCauseMessage(e)
                            + ". It is unpacked into ~/.djl.ai, or DJL_CACHE_DIR",
                    e);
        }
        return TokenizersLibrary.LIB;
    }

    /** Returns the ids of all pieces of a text. Each is followed by the aspect, unless that is empty. */
    int[] ids(String written, String aspect) {
        String text = Html.plain(written);
        String plain = normalizesTweets
                ? Bertweet.normalize(text)
                : mask ? LINK.matcher(MENTION.matcher(text).replaceAll("@user")).replaceAll("http") : text;
        long first = aspect.isEmpty()
                ? library.encode(handle, plain, true)
                : library.encodeDual(handle, plain, Utf8.shortened(Html.plain(aspect), LONGEST_ASPECT), true);
        IntStream.Builder ids = IntStream.builder();
        for (long piece : ArrayUtils.addFirst(library.getOverflowing(first), first)) {
            long[] tokens = library.getTokenIds(piece);
            long[] types = library.getTypeIds(piece);
            library.deleteEncoding(piece);
            for (int i = 0; i < tokens.length; i++) {
                ids.add((tokens[i] < firstUnknown ? (int) tokens[i] : Bertweet.UNKNOWN)
                        | (i == 0 && piece != first ? NEXT_PIECE : 0)
                        | (types[i] == 1 ? SECOND_TEXT : 0));
            }
        }
        return ids.build().toArray();
    }

    static int endOfPiece(int[] ids, int from, int end) {
        return IntStream.range(from + 1, end)
                .filter(at -> (ids[at] & NEXT_PIECE) != 0)
                .findFirst()
                .orElse(end);
    }

    @Override
    public void close() {
        library.deleteTokenizer(handle);
    }
}
