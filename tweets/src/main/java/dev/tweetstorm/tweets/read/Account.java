package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.read.networks.Entities;
import java.io.IOException;
import java.io.InputStream;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * What the other files of an archive from X say about its posts.
 *
 * @param owner the author of the posts that name none, or empty
 * @param longTexts the whole texts of long posts, by their time. The archive does not give the ids of their posts
 */
public record Account(String owner, NavigableMap<Long, List<String>> longTexts) {
    public static final Account NONE = new Account("", Collections.emptyNavigableMap());

    private static final Pattern USERNAME = Pattern.compile("\"username\"\\s*:\\s*\"(\\w+)\"");
    private static final long SAME_POST_MILLIS = 5_000;
    private static final int COMPARED_CHARACTERS = 40;

    /** Reads {@code account.js}. */
    public Account withOwner(InputStream account) throws IOException {
        Matcher name = USERNAME.matcher(new String(account.readNBytes(1 << 16), UTF_8));
        return new Account(name.find() ? name.group(1) : "", longTexts);
    }

    /** Reads {@code note-tweet.js}. */
    public Account withLongTexts(InputStream notes) throws IOException {
        NavigableMap<Long, List<String>> texts = new TreeMap<>();
        Dates dates = new Dates(ReadOptions.DateOrder.UNKNOWN);
        for (JsonNode entry :
                JsonPosts.JSON.readTree(StringUtils.substringAfter(new String(notes.readAllBytes(), UTF_8), '='))) {
            JsonNode note = entry.path("noteTweet");
            try {
                texts.computeIfAbsent(dates.millis(note.path("createdAt").asText()), time -> new ArrayList<>())
                        .add(Entities.decode(note.path("core").path("text").asText()));
            } catch (DateTimeException e) {
                throw new IOException("a long post in note-tweet.js has no time; remove that file to go without it", e);
            }
        }
        return new Account(owner, texts);
    }

    /** Returns the whole text of a post. A reply keeps the names at its start, which the long text lacks. */
    String whole(String text, long time) {
        for (List<String> near : longTexts
                .subMap(time - SAME_POST_MILLIS, true, time + SAME_POST_MILLIS, true)
                .values()) {
            for (String whole : near) {
                int start = whole.isEmpty() ? -1 : text.indexOf(StringUtils.left(whole, COMPARED_CHARACTERS));
                if (start >= 0) {
                    return text.substring(0, start) + whole;
                }
            }
        }
        return text;
    }
}
