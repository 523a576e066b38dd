package dev.tweetstorm.tweets.read;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What the address of a post says of it. The author is empty if the address names none. */
record PostAddress(String id, String author, boolean isTweet) {
    /** The first group of the pattern is the author, and {@code id} is a replacement for the whole match. */
    private record Form(Pattern pattern, String id) {
        Form(String regex, String id) {
            this(Pattern.compile(regex + "/?(?:[?#].*)?", Pattern.CASE_INSENSITIVE), id);
        }
    }

    private static final String WEB = "https?://(?:www\\.|mobile\\.|m\\.)?";
    private static final Form TWEET = new Form(
            WEB + "(?:twitter|x)\\.com/(?:#!/)?(?:i/web|i|(\\w+))/status(?:es)?/(\\d{1,20})(?:/(?:photo|video)/\\d)?",
            "$2");
    private static final List<Form> FORMS = List.of(
            TWEET,
            new Form("at://([^/]+)/app\\.bsky\\.feed\\.post/(\\w+)", "at://$1/app.bsky.feed.post/$2"),
            new Form(WEB + "bsky\\.app/profile/([^/]+)/post/(\\w+)", "at://$1/app.bsky.feed.post/$2"),
            new Form(WEB + "tiktok\\.com/@([\\w.]*)/(?:video|photo)/(\\d+)", "$2"),
            new Form(WEB + "threads\\.(?:net|com)/@([\\w.]+)/post/([\\w-]+)", "$2"),
            new Form(WEB + "t\\.me/(\\w+)/(\\d+)", "$1/$2"));

    static Optional<PostAddress> parse(String address) {
        for (Form form : FORMS) {
            Matcher parts = form.pattern.matcher(address);
            if (parts.matches()) {
                String author = parts.group(1) == null ? "" : parts.group(1);
                return Optional.of(new PostAddress(parts.replaceFirst(form.id), author, form.equals(TWEET)));
            }
        }
        return Optional.empty();
    }

    /** Returns whether the author is a name that people read, unlike a DID. */
    boolean hasHandle() {
        return !author.isEmpty() && !author.startsWith("did:");
    }
}
