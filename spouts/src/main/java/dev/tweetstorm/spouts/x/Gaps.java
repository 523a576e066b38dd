package dev.tweetstorm.spouts.x;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.read.networks.TweetIds;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import okhttp3.HttpUrl;

/**
 * The spans of time that the stream has not brought, which it fills through X's search. A search gives the newest posts first, so it takes a span in
 * short windows from the oldest on, and a position can say what is done. Times are in milliseconds. Only the source's thread may use it.
 */
final class Gaps {
    /** A search reaches seven days back. The minutes allow for the time that a page takes. */
    static final long REACH = Duration.ofDays(7).minusMinutes(1).toMillis();

    private static final int SMALLEST_PAGE = 10;
    private static final long FIRST_WINDOW = 60_000;
    private static final long LONGEST_WINDOW = Duration.ofDays(1).toMillis();

    /** A position cannot say how far each of several queries has come, so a restart repeats their window. */
    private static final long LONGEST_OF_SEVERAL = Duration.ofHours(1).toMillis();

    private record Gap(long from, long to) {}

    private final Deque<Gap> open = new ArrayDeque<>();
    private final HttpApi api;
    private final HttpUrl url;
    private final Feed feed;
    private final PostLimit postLimit;
    private final XPosts posts;
    private final long delay;

    /** All posts before this time have been read, or lie in an open gap. It is 0 before the first connection. */
    private long covered;

    private long nextLength = FIRST_WINDOW;

    /** The window under way starts with the first gap, and is this long. The length is 0 if none is. */
    private int length;

    /** These are the window's queries that are not done. The posts of the first are read from this id on, or none is if it is 0. */
    private final Deque<String> queries = new ArrayDeque<>();

    private long readFrom;
    private String nextPage = "";
    private int pages;

    /** @param delay how old a post has to be before a search is sure to find it */
    Gaps(HttpApi api, HttpUrl url, Feed feed, PostLimit postLimit, XPosts posts, long delay) {
        this.api = api;
        this.url = XPosts.withFields(url);
        this.feed = feed;
        this.postLimit = postLimit;
        this.posts = posts;
        this.delay = delay;
        covered = feed.position().mark();
        readFrom = feed.position().position();
        length = feed.position().epoch();
    }

    long covered() {
        return covered;
    }

    /** Notes that the posts before this time have been read, but for the open gaps. */
    void cover(long time) {
        covered = Math.max(covered, time);
        if (open.isEmpty()) {
            feed.reach(new Cursor(readFrom, covered, length));
        }
    }

    /** Adds a gap from what is covered up to this time. */
    void extendTo(long time) {
        long end = open.isEmpty() ? Math.max(time, covered + length) : time;
        if (end > covered) {
            open.add(new Gap(covered, end));
        }
        cover(end);
    }

    boolean isEmpty() {
        return open.isEmpty();
    }

    /** Returns whether a gap is old enough to be searched. */
    boolean isDue() {
        return !open.isEmpty()
                && (length > 0 || Math.min(open.getFirst().to, open.getFirst().from + nextLength) <= api.now() - delay);
    }

    /** Returns whether the limit on posts leaves room for a page. */
    boolean canPay() {
        return postLimit.left() >= SMALLEST_PAGE;
    }

    /** Reads one page of the first gap. */
    void readPage(List<String> wanted) throws IOException {
        Gap gap = open.getFirst();
        long oldest = api.now() - REACH;
        if (gap.from < oldest) {
            // The next windows must not start at the very edge, which moves on.
            giveUp(Math.min(gap.to, oldest + FIRST_WINDOW), "its search reaches only seven days back");
            return;
        }
        if (queries.isEmpty()) {
            length = length > 0 ? length : (int) Math.min(nextLength, gap.to - gap.from);
            queries.addAll(wanted);
            readFrom = wanted.size() == 1 ? readFrom : 0;
            pages = 0;
        }
        if (!queries.isEmpty()) {
            search(gap.from, wanted.size() == 1 && queries.size() == 1);
        }
        if (queries.isEmpty()) {
            nextLength = pages > 2 * wanted.size()
                    ? Math.max(FIRST_WINDOW, nextLength / 2)
                    : pages > wanted.size() || length < nextLength
                            ? nextLength
                            : Math.min(wanted.size() > 1 ? LONGEST_OF_SEVERAL : LONGEST_WINDOW, 2 * nextLength);
            closeUpTo(gap.from + length);
        }
    }

    private void search(long from, boolean isOnlyQuery) throws IOException {
        int size = (int) Math.min(PostLimit.PAGE, postLimit.left());
        postLimit.reserve(size);
        HttpUrl.Builder page = url.newBuilder()
                .addQueryParameter("query", queries.getFirst())
                .addQueryParameter("max_results", Integer.toString(size))
                .addQueryParameter("since_id", Long.toString(TweetIds.lowestAt(from) - 1))
                .addQueryParameter(
                        "until_id", Long.toString(readFrom > 0 ? readFrom : TweetIds.lowestAt(from + length)));
        if (!nextPage.isEmpty()) {
            page.addQueryParameter("next_token", nextPage);
        }
        JsonNode answer;
        try {
            answer = api.get(page.build());
        } catch (HttpApi.BrokenAnswer fault) {
            postLimit.use(size);
            throw fault;
        }
        if (!answer.has("meta")) {
            throw new IOException("its search has failed: " + XPosts.describe(answer.at("/errors/0")));
        }
        List<Long> ids = posts.take(answer);
        postLimit.use(ids.size());
        pages++;
        // An id outlasts a restart, so a token is used only to get past a page with no posts.
        nextPage = ids.isEmpty() ? answer.at("/meta/next_token").asText() : "";
        readFrom = ids.isEmpty() ? readFrom : Collections.min(ids);
        if (!answer.at("/meta/next_token").isTextual()) {
            queries.removeFirst();
            readFrom = 0;
        } else if (isOnlyQuery) {
            feed.reach(new Cursor(readFrom, from, length));
        }
    }

    /** Reports the first gap as lost. */
    void giveUp(String cause) {
        giveUp(open.getFirst().to, cause);
    }

    private void giveUp(long until, String cause) {
        feed.reportGap(open.getFirst().from, until, cause);
        closeUpTo(until);
    }

    private void closeUpTo(long time) {
        Gap gap = open.removeFirst();
        if (time < gap.to) {
            open.addFirst(new Gap(time, gap.to));
        }
        length = 0;
        readFrom = 0;
        nextPage = "";
        queries.clear();
        feed.reach(new Cursor(0, open.isEmpty() ? covered : open.getFirst().from));
    }
}
