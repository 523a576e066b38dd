package dev.tweetstorm.spouts.live;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Lag;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.tweets.SourceStorage;
import dev.tweetstorm.tweets.faults.Retry;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows a network by its protocol. After a break it goes on from what was read, and after a restart from what is stored. */
public final class LiveReader implements SourceReader {
    /** The pauses between connections, for a network that prescribes none. */
    public static final Retry RECONNECT = Retry.FOREVER.pausing(Duration.ofMillis(250), Duration.ofMinutes(1));

    /**
     * @param kind a word for the network, which is stored with the position
     * @param name the source of its posts and dead letters
     * @param id that of its position
     */
    public record Identity(String kind, String name, String id) {
        /** Returns the identity of a source whose position holds for this address, and for the run's name, corpus and filters, and with no database for its topic. */
        public static Identity of(String kind, String address, Settings settings) {
            Digest id = new Digest().add(address);
            Stream.of(Keys.NAME, Keys.CORPUS, Keys.KEYWORDS, Keys.LANGUAGES)
                    .forEach(key -> id.add(settings.get(key).toString()));
            if (!settings.get(Keys.STORE)) {
                id.add(settings.get(Keys.TO));
            }
            return new Identity(kind, address.replaceFirst("\\?.*", "").replaceFirst("(?<=//)[^/]*@", ""), id.finish());
        }
    }

    private final Identity source;
    private final Protocol protocol;
    private final SourceStorage storage;
    private volatile @Nullable Feed feed;

    public LiveReader(Identity source, Protocol protocol, SourceStorage storage) {
        this.source = source;
        this.protocol = protocol;
        this.storage = storage;
    }

    @Override
    public void run(Intake intake) throws InterruptedException {
        Feed own = new Feed(source, protocol, intake, storage);
        feed = own;
        try {
            while (!intake.isStopped()) {
                try {
                    protocol.follow(own);
                    return;
                } catch (IOException fault) {
                    String message = cannotFollow(protocol, fault);
                    Duration pause = protocol.afterFailure(fault, own.countFailure(), own);
                    intake.problems.raise(protocol, message + "; connecting again");
                    own.pause(pause);
                }
            }
        } finally {
            own.pause(Duration.ZERO);
        }
    }

    public static String cannotFollow(Protocol protocol, IOException fault) {
        return "cannot follow " + protocol.server() + ": " + fault.getMessage();
    }

    @Override
    public Lag lag() {
        Feed own = feed;
        long time = own == null ? 0 : protocol.timeOf(own.position());
        return time == 0 ? Lag.NONE : new Lag(0, time);
    }

    @Override
    public void finish() throws IOException {
        Feed own = feed;
        if (own != null) {
            own.save();
            protocol.finish(own);
        }
    }
}
