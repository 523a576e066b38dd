package dev.tweetstorm.tweets.read.files;

import dev.tweetstorm.tweets.read.Account;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which files of an archive may hold posts. An account's archive also has its likes, messages and pictures. */
final class ArchiveEntries {
    private static final Pattern DATA = Pattern.compile(
            "[^.]+|.*\\.(jsonl?|ndjson|csv|tsv|tab|txt|dat|parquet|pq|xlsx|zip|tar|t?gz|zstd?|bz2|xz)|(community-)?tweets?(-part\\d+)?\\.js");
    private static final Pattern OTHER = Pattern.compile(
            "(readme|licen[cs]e|citation|_success)(\\W.*)?|(actor|likes|bookmarks|manifest|metadata)\\.json");
    static final List<String> ABOUT_POSTS = List.of("account.js", "note-tweet.js");

    private ArchiveEntries() {}

    private static String base(String path) {
        return path.substring(path.lastIndexOf('/') + 1).toLowerCase(Locale.ROOT);
    }

    static boolean isHidden(String path) {
        return Stream.of(path.split("/", -1)).anyMatch(part -> part.matches("\\.[^.].*|__MACOSX|_SUCCESS"));
    }

    static boolean mayHoldPosts(String path) {
        return DATA.matcher(base(path)).matches() && !OTHER.matcher(base(path)).matches();
    }

    /** In an archive of X, only these files say whose the posts are, and what the long ones say in full. */
    static boolean describesPosts(String path) {
        return ABOUT_POSTS.contains(base(path));
    }

    /** Adds what one of those files says. */
    static Account read(String path, InputStream in, Account known) throws IOException {
        return base(path).equals("account.js") ? known.withOwner(in) : known.withLongTexts(in);
    }
}
