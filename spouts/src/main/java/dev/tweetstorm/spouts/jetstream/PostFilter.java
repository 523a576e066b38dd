package dev.tweetstorm.spouts.jetstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.tweets.Keywords;
import dev.tweetstorm.tweets.Languages;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes the posts that have one of some keywords, and are in one of some languages. */
final class PostFilter {
    private final @Nullable Keywords keywords;
    private final Languages languages;

    /** An empty list lets everything through. */
    PostFilter(List<String> keywords, List<String> languages) {
        this.keywords = keywords.isEmpty() ? null : new Keywords(List.of(keywords));
        this.languages = new Languages(languages);
    }

    boolean takes(String text, List<String> tags) {
        if (!languages.isEmpty() && tags.stream().noneMatch(languages::has)) {
            return false;
        }
        if (keywords == null) {
            return true;
        }
        byte[] bytes = text.getBytes(UTF_8);
        BitSet found = new BitSet();
        keywords.find(bytes, 0, bytes.length, found);
        return !found.isEmpty();
    }
}
