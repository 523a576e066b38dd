package dev.tweetstorm.spouts.jetstream;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import java.util.List;
import java.util.stream.Stream;
import okhttp3.HttpUrl;

/** A Jetstream server given by its address, or any of the public servers if the name is {@code jetstream}. */
public record JetstreamSource(String url, Settings settings) implements Source {
    private static final String NAME = "jetstream";
    private static final List<String> PUBLIC = Stream.of("1.us-east", "2.us-east", "1.us-west", "2.us-west")
            .map(host -> "wss://jetstream" + host + ".bsky.network/subscribe")
            .toList();

    public JetstreamSource {
        hosts(url, settings).forEach(JetstreamSource::subscription);
        // The stream has no handles, so one would never match.
        if (settings.get(Keys.KEYWORDS).stream()
                .flatMap(each -> Query.parse(each, Query.Dialect.TOPIC).terms())
                .anyMatch(term -> term instanceof Query.Attribute author
                        && author.key() == Query.Key.FROM
                        && !author.value().startsWith("did:"))) {
            throw new UsageException(
                    "for Bluesky, from: in --keywords takes the account's DID, as in from:did:plc:abc");
        }
    }

    private static List<String> hosts(String url, Settings settings) {
        return !url.equals(NAME)
                ? List.of(url)
                : settings.get(Keys.JETSTREAM_HOSTS).isEmpty() ? PUBLIC : settings.get(Keys.JETSTREAM_HOSTS);
    }

    /** Returns the URL that subscribes to posts and account changes, in the protocol version that the path implies. */
    private static HttpUrl subscription(String source) {
        HttpUrl url = source.startsWith("ws") ? HttpUrl.parse(source.replaceFirst("^ws", "http")) : null;
        if (url == null) {
            throw new UsageException("'" + source + "' is not an address such as " + PUBLIC.get(0));
        }
        HttpUrl.Builder subscription =
                url.encodedPath().equals("/") ? url.newBuilder().encodedPath("/subscribe") : url.newBuilder();
        return url.encodedPath().startsWith("/xrpc/")
                ? subscription
                        .setQueryParameter("kinds", "commit")
                        .addQueryParameter("kinds", "account")
                        .addQueryParameter("kinds", "sync")
                        .setQueryParameter("collections", JetstreamEvent.POSTS)
                        .build()
                : subscription
                        .setQueryParameter("wantedCollections", JetstreamEvent.POSTS)
                        .build();
    }

    private LiveReader.Identity identity() {
        return LiveReader.Identity.of(NAME, url.equals(NAME) ? PUBLIC.get(0) : url, settings);
    }

    @Override
    public boolean isNamed(String origin, String named) {
        return origin.equals(identity().name()) && (named.equals(NAME) || named.startsWith(origin));
    }

    @Override
    public List<String> aliases() {
        return List.of(NAME);
    }

    @Override
    public SourceReader open(Context context) {
        return new LiveReader(
                identity(),
                new JetstreamProtocol(
                        hosts(url, settings).stream()
                                .map(JetstreamSource::subscription)
                                .toList(),
                        settings),
                context.storage());
    }
}
