package dev.tweetstorm.spouts.x;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.spouts.live.Frames;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.spouts.live.HttpRefusal;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.spouts.live.Protocol;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.networks.TweetIds;
import java.io.IOException;
import java.time.Duration;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/** Follows X by API v2: through the filtered stream, whose gaps a search fills, or through the search alone. The mark of its position is a time. */
final class XProtocol implements Protocol {
    private static final JsonMapper JSON = new JsonMapper();

    /** X sends an empty line every 20 s. */
    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(30);

    /** A search of the last seven days starts this much later, so that the oldest posts are still there when their page is asked for. */
    private static final long HEAD_START = Duration.ofMinutes(15).toMillis();

    private final HttpApi api;
    private final HttpUrl base;
    private final Settings settings;
    private final boolean streams;
    private final Rules rules;
    private final long searchDelay;

    /** The stream may send a post this long after a later one. */
    private final long disorder;

    private @Nullable Reading reading;
    private boolean hasWorked;
    private boolean isSpent;

    XProtocol(HttpApi api, Settings settings, boolean streams) {
        this.api = api;
        this.settings = settings;
        this.streams = streams;
        base = HttpUrl.get(settings.get(Keys.X_URL));
        rules = new Rules(api, endpoint("stream/rules"), settings);
        searchDelay = settings.get(Keys.X_SEARCH_DELAY).toMillis();
        disorder = searchDelay / 3;
    }

    private HttpUrl endpoint(String path) {
        return base.newBuilder().addPathSegments("2/tweets/search/" + path).build();
    }

    @Override
    public String server() {
        return "X";
    }

    @Override
    public long timeOf(Cursor position) {
        return position.mark();
    }

    @Override
    public void follow(Feed feed) throws IOException, InterruptedException {
        var unused = rules.refresh(feed);
        if (!hasWorked) {
            rules.requireAny();
        }
        Reading own = requireNonNullElseGet(reading, () -> new Reading(feed));
        reading = own;
        if (!streams) {
            own.poll();
        } else if (own.postLimit.left() > 0) {
            own.stream();
        }
        isSpent = !feed.intake.isStopped();
    }

    @Override
    public Duration afterFailure(IOException fault, int failures, Feed feed) {
        if (HttpRefusal.isLasting(fault) && !hasWorked) {
            throw new UserException(LiveReader.cannotFollow(this, fault), fault);
        }
        if (BackOff.isSecondConnection(fault)) {
            feed.noticeOnce("X allows an app one connection, and another program or an earlier run still holds it");
        }
        return BackOff.after(fault, failures);
    }

    @Override
    public void finish(Feed feed) throws IOException {
        if (reading != null) {
            reading.postLimit.finish(isSpent);
        }
    }

    /** This holds what lasts from one connection to the next. */
    private final class Reading {
        final Feed feed;
        final PostLimit postLimit;
        final XPosts posts;
        final Gaps gaps;

        /** The stream had no line waiting at this time, so a later keep-alive shows that it was complete then. */
        private long emptyAt;

        private int searchFailures;
        private long searchAfter;

        Reading(Feed feed) {
            this.feed = feed;
            postLimit = new PostLimit(feed, settings);
            posts = new XPosts(feed, rules);
            gaps = new Gaps(api, endpoint("recent"), feed, postLimit, posts, searchDelay);
        }

        void poll() throws IOException {
            if (gaps.covered() == 0) {
                gaps.cover(api.now() - Gaps.REACH + HEAD_START);
            }
            while (gaps.canPay() && !feed.intake.isStopped()) {
                var unused = rules.refresh(feed);
                if (gaps.isEmpty() && gaps.covered() < api.now() - 2 * searchDelay) {
                    gaps.extendTo(api.now() - searchDelay);
                }
                boolean isDue = gaps.isDue();
                if (isDue) {
                    gaps.readPage(rules.queries());
                    hasWorked = true;
                    feed.markHealthy();
                }
                feed.pause(Duration.ofMillis(isDue ? 0 : 100));
            }
        }

        void stream() throws IOException, InterruptedException {
            boolean hasNewRules = rules.addMissing(feed);
            if (!hasWorked) {
                rules.requireAny();
            }
            postLimit.reserve(1);
            try (Frames lines = api.lines(XPosts.withFields(endpoint("stream")))) {
                if (gaps.covered() == 0) {
                    gaps.cover(api.now() - disorder);
                } else {
                    // Our time is up to a second behind X's, and a new rule takes some seconds to apply.
                    gaps.extendTo(api.now() + 1_000 + (hasNewRules ? searchDelay : 0));
                }
                hasWorked = true;
                rules.replaceStale(feed);
                emptyAt = 0;
                feed.listen(lines, IDLE_TIMEOUT, this::take);
            }
        }

        private boolean take(@Nullable String line) throws IOException {
            if (line != null && line.isBlank()) {
                feed.markHealthy();
                gaps.cover(emptyAt - disorder);
            } else if (line != null) {
                takePost(line);
            }
            emptyAt = line == null ? api.now() : emptyAt;
            if (rules.refresh(feed)) {
                var unused = rules.addMissing(feed);
                rules.replaceStale(feed);
            }
            if (gaps.isDue() && gaps.canPay() && api.now() >= searchAfter) {
                fillGap();
            }
            return postLimit.left() > 0;
        }

        private void takePost(String line) throws IOException {
            JsonNode answer;
            try {
                answer = JSON.readTree(line);
            } catch (JsonProcessingException malformed) {
                feed.take(0, line.getBytes(UTF_8));
                return;
            }
            if (!answer.has("data")) {
                throw new IOException(
                        "it says " + XPosts.describe(answer.has("errors") ? answer.at("/errors/0") : answer));
            }
            feed.markHealthy();
            postLimit.reserve(1);
            postLimit.use(1);
            posts.take(answer).forEach(id -> gaps.cover(Math.min(api.now(), TweetIds.timeOf(id)) - disorder));
        }

        /** A search that fails must not end the stream. */
        private void fillGap() {
            try {
                gaps.readPage(rules.queries());
                searchFailures = 0;
                var unused = feed.intake.problems.resolve(gaps);
            } catch (IOException fault) {
                // A token can be renewed and credit bought, so the gap waits for those.
                if (HttpRefusal.isLasting(fault)
                        && fault instanceof HttpRefusal refused
                        && refused.status != 401
                        && refused.status != 402) {
                    gaps.giveUp("its search is refused: " + fault.getMessage());
                } else {
                    feed.intake.problems.raise(gaps, "cannot fill a gap through X's search yet: " + fault.getMessage());
                    searchAfter =
                            api.now() + BackOff.after(fault, ++searchFailures).toMillis();
                }
            }
        }
    }
}
