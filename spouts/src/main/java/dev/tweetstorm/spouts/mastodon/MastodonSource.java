package dev.tweetstorm.spouts.mastodon;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.spouts.live.Token;
import dev.tweetstorm.tweets.faults.UsageException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import okhttp3.HttpUrl;
import org.apache.commons.lang3.StringUtils;

/** A server's public stream, as {@code mastodon://HOST}, or that of its own users or of a hashtag, with {@code /local} or {@code /tags/NAME} after it. */
public record MastodonSource(String address, Settings settings) implements Source {
    private static final String SCHEME = "mastodon://";
    private static final String TOKEN_FILE = "token-file";
    private static final String STREAM = "stream";

    public MastodonSource {
        HttpUrl url = parse(address);
        String stream = url.queryParameter(STREAM);
        if (!url.encodedPath().matches("/|/local/?|/tags/[^/]+/?")
                || !url.username().isEmpty()
                || url.fragment() != null
                || !Set.of(TOKEN_FILE, STREAM).containsAll(url.queryParameterNames())
                || (stream != null
                        && Optional.ofNullable(HttpUrl.parse(stream))
                                .filter(HttpApi::isSafe)
                                .isEmpty())) {
            throw malformed();
        }
    }

    private static UsageException malformed() {
        return new UsageException("give Mastodon as " + SCHEME + "HOST, " + SCHEME + "HOST/local or " + SCHEME
                + "HOST/tags/NAME. After that may come ?" + TOKEN_FILE + "=FILE and &" + STREAM
                + "=https://HOST, but no token");
    }

    /** Only a server on this machine is asked without TLS. */
    private static HttpUrl parse(String address) {
        HttpUrl url = address.startsWith(SCHEME) ? HttpUrl.parse("http://" + address.substring(SCHEME.length())) : null;
        if (url == null) {
            throw malformed();
        }
        return HttpApi.isSafe(url) ? url : HttpUrl.get("https://" + address.substring(SCHEME.length()));
    }

    /** Each server has a variable of its own, so that no server gets another's token. */
    String variable() {
        return "MASTODON_TOKEN_"
                + parse(address)
                        .host()
                        .replace("-", "__")
                        .replaceAll("\\W", "_")
                        .toUpperCase(Locale.ROOT);
    }

    Token token() {
        return Token.of(
                Optional.ofNullable(parse(address).queryParameter(TOKEN_FILE)).map(Path::of), variable());
    }

    String name() {
        return StringUtils.substringBefore(address, "?");
    }

    HttpUrl stream() {
        HttpUrl url = parse(address);
        HttpUrl.Builder stream = Optional.ofNullable(url.queryParameter(STREAM))
                .map(HttpUrl::get)
                .orElse(url)
                .newBuilder()
                .query(null);
        return switch (url.pathSegments().get(0)) {
            case "tags" ->
                stream.encodedPath("/api/v1/streaming/hashtag")
                        .addQueryParameter("tag", url.pathSegments().get(1))
                        .build();
            case "local" -> stream.encodedPath("/api/v1/streaming/public/local").build();
            default -> stream.encodedPath("/api/v1/streaming/public").build();
        };
    }

    HttpUrl timeline() {
        HttpUrl url = parse(address);
        HttpUrl.Builder timeline = url.newBuilder().query(null).encodedPath("/api/v1/timelines");
        return switch (url.pathSegments().get(0)) {
            case "tags" ->
                timeline.addPathSegment("tag")
                        .addPathSegment(url.pathSegments().get(1))
                        .build();
            case "local" ->
                timeline.addPathSegment("public")
                        .addQueryParameter("local", "true")
                        .build();
            default -> timeline.addPathSegment("public").build();
        };
    }

    @Override
    public void check(boolean onCluster, Consumer<String> notices) {
        if (!onCluster) {
            var unused = token();
        }
    }

    @Override
    public List<String> aliases() {
        return List.of(name());
    }

    @Override
    public boolean isNamed(String origin, String named) {
        return origin.equals(name()) && (named.equals(address) || named.equals(origin));
    }

    @Override
    public SourceReader open(Context context) {
        LiveReader.Identity identity = LiveReader.Identity.of("mastodon", name(), settings);
        return new LiveReader(identity, new MastodonProtocol(this, identity.id()), context.storage());
    }
}
