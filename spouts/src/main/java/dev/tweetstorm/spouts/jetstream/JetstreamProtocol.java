package dev.tweetstorm.spouts.jetstream;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.live.Feed;
import dev.tweetstorm.spouts.live.Frames;
import dev.tweetstorm.spouts.live.HttpRefusal;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.spouts.live.PostFilter;
import dev.tweetstorm.spouts.live.Protocol;
import dev.tweetstorm.spouts.live.WebSocketFrames;
import dev.tweetstorm.tweets.Checkpoints.Cursor;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import okhttp3.HttpUrl;

/** Follows Bluesky's Jetstream. The mark of its position is the time of the latest event in microseconds, as each server numbers events in its own way. */
final class JetstreamProtocol implements Protocol {
    private static final JsonMapper JSON = new JsonMapper();

    /** Servers see an event at slightly different times, so a reader resumes this much earlier. */
    private static final long OVERLAP_MICROS = 5_000_000;

    private final List<HttpUrl> hosts;
    private final Duration idleTimeout;
    private final PostFilter filter;
    private final HttpClient http = HttpClient.newHttpClient();
    private final RepeatDetector repeats = new RepeatDetector();
    private final Set<Integer> refusing = new HashSet<>();
    private int host;
    private boolean resuming;

    /** A server may start long before the requested cursor. Events older than this were already read. */
    private long replayedUntil;

    JetstreamProtocol(List<HttpUrl> hosts, Settings settings) {
        this.hosts = hosts;
        idleTimeout = settings.get(Keys.IDLE_TIMEOUT);
        filter = new PostFilter(settings.get(Keys.KEYWORDS), settings.get(Keys.LANGUAGES));
    }

    @Override
    public String server() {
        return hosts.get(host)
                .newBuilder()
                .username("")
                .password("")
                .query(null)
                .toString()
                .replaceFirst("^http", "ws");
    }

    @Override
    public long timeOf(Cursor position) {
        return position.mark() / 1_000;
    }

    @Override
    public void follow(Feed feed) throws IOException, InterruptedException {
        resuming = feed.position().mark() > 0;
        replayedUntil = resuming ? feed.position().mark() - OVERLAP_MICROS : 0;
        HttpUrl url = resuming
                ? hosts.get(host)
                        .newBuilder()
                        .setQueryParameter("cursor", Long.toString(replayedUntil))
                        .build()
                : hosts.get(host);
        try (Frames frames =
                new WebSocketFrames(http, URI.create(url.uri().toString().replaceFirst("^http", "ws")), idleTimeout)) {
            refusing.remove(host);
            feed.listen(frames, idleTimeout, frame -> {
                if (frame != null) {
                    take(frame.getBytes(UTF_8), feed);
                }
                return true;
            });
        }
    }

    private void take(byte[] frame, Feed feed) {
        long latest = feed.position().mark();
        JetstreamEvent event;
        try {
            event = new JetstreamEvent(JSON.readTree(frame));
        } catch (IOException malformed) {
            feed.take(latest, frame);
            return;
        }
        event.remark().ifPresent(remark -> feed.intake.task.alarm(server() + " says " + remark));
        repeats.noteAnyResync(event);
        if (event.micros() > 0) {
            // A server that no longer has the time that was asked for starts later, and may not say so.
            if (resuming && event.micros() > latest + 2 * OVERLAP_MICROS) {
                feed.reportGap(latest / 1_000, event.micros() / 1_000, "");
            }
            resuming = false;
            feed.markHealthy();
            if (event.micros() < replayedUntil) {
                return;
            }
            replayedUntil = 0;
        }
        // A deleted post may have left the cache of repeats and been read again, so a repeated deletion counts too.
        if (event.deletesPost()) {
            feed.remove(SourceStorage.Removal.ofPost(event.uri()));
        } else if (event.deletesAccount()) {
            feed.remove(SourceStorage.Removal.ofAuthor(event.did()));
        }
        if (repeats.isDuplicate(event)) {
            return;
        }
        if (event.isPost()
                && (repeats.isResent(event) || !filter.takes(event.posts().get(0)::get, event.languages()))) {
            feed.skip(event.micros());
        } else {
            feed.take(event.micros(), frame);
        }
        feed.reach(new Cursor(0, Math.max(latest, event.micros())));
    }

    @Override
    public Duration afterFailure(IOException fault, int failures, Feed feed) {
        if (HttpRefusal.isLasting(fault)) {
            refusing.add(host);
        }
        if (refusing.size() == hosts.size() && feed.position().mark() == 0) {
            throw new UserException(LiveReader.cannotFollow(this, fault), fault);
        }
        host = (host + 1) % hosts.size();
        return LiveReader.RECONNECT.pauseAfter(1 + (failures - 1) / hosts.size());
    }
}
