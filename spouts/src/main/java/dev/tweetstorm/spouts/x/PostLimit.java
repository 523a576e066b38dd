package dev.tweetstorm.spouts.x;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Checkpoint;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/**
 * Counts the posts that X has sent, over all runs of one name and corpus. It saves a higher count before they are asked for, so a crash can count up to
 * a page too many, and none that was read too few.
 */
final class PostLimit {
    static final int PAGE = 100;
    private static final int REPORTS = 10;

    private final Feed feed;
    private final String id;
    private final long limit;
    private long used;
    private long saved;

    PostLimit(Feed feed, Settings settings) {
        this.feed = feed;
        id = new Digest()
                .add("x-usage")
                .add(settings.get(Keys.NAME))
                .add(settings.get(Keys.CORPUS))
                .finish();
        limit = settings.get(Keys.MAX_POSTS).orElseThrow();
        used = Checkpoint.find(feed.checkpoints, id, feed.intake)
                .map(found -> found.cursor().position())
                .orElse(0L);
        saved = used;
        report("");
    }

    long left() {
        return Math.max(0, limit - used);
    }

    /** Makes sure that the saved count allows for this many more posts. */
    void reserve(int posts) {
        if (used + posts > saved) {
            var unused = feed.intake.retry(() -> save(Math.min(limit, used + PAGE)), outage -> {});
        }
    }

    void use(int posts) {
        boolean isDue = REPORTS * (used + posts) / limit > REPORTS * used / limit;
        used += posts;
        if (isDue && left() > 0) {
            report("");
        }
    }

    private boolean save(long count) throws IOException {
        feed.checkpoints.save(List.of(new Checkpoints.Saved(id, "x-usage", "x:", new Cursor(count, 0))));
        saved = count;
        return true;
    }

    void finish(boolean isSpent) throws IOException {
        var unused = save(used);
        report(isSpent ? ", so X is read no more; raise that limit to go on from there" : "");
    }

    private void report(String more) {
        feed.intake.task.notice(String.format(
                Locale.ROOT, "X has sent %,d of the %,d posts that --max-posts allows%s", used, limit, more));
    }
}
