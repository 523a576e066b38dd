package dev.tweetstorm.spouts.live;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.faults.Retry;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import okhttp3.Call;
import okhttp3.ConnectionPool;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;
import org.apache.commons.lang3.math.NumberUtils;

/** A network's HTTP interface. It follows a redirect only within the server's own domain. Only one thread may use it. */
public final class HttpApi {
    private static final JsonMapper JSON = new JsonMapper();
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Duration LONGEST_PAUSE = Duration.ofHours(1);
    private static final int MOST_BYTES = 16 << 20;
    private static final int MOST_REDIRECTS = 3;

    // A request that is repeated unseen could be charged for twice.
    private final OkHttpClient http = new OkHttpClient.Builder()
            .followRedirects(false)
            .retryOnConnectionFailure(false)
            .connectionPool(new ConnectionPool(0, 1, TimeUnit.SECONDS))
            .connectTimeout(TIMEOUT)
            .readTimeout(TIMEOUT)
            .build();

    /** The feed has a shorter limit on a stream's silence. */
    private final OkHttpClient streaming =
            http.newBuilder().readTimeout(Duration.ofMinutes(1)).build();

    private final Token token;
    private long clockAhead;

    /** The server has begun to send what was asked for, and it could not be read. */
    public static final class BrokenAnswer extends IOException {
        BrokenAnswer(IOException cause) {
            super("its answer is cut short or is not JSON", cause);
        }
    }

    public HttpApi(Token token) {
        this.token = token;
    }

    /** Returns whether a token would travel unencrypted only within this machine. */
    public static boolean isSafe(HttpUrl url) {
        return url.isHttps() || url.host().matches("localhost|127(\\.\\d+){3}|::1");
    }

    /** Returns the time by the server's clock, in milliseconds. It is not ahead of that clock, and at most about a second behind it. */
    public long now() {
        return System.currentTimeMillis() + clockAhead;
    }

    public JsonNode get(HttpUrl url) throws IOException {
        return json(new Request.Builder().url(url));
    }

    public JsonNode post(HttpUrl url, JsonNode body) throws IOException {
        return json(new Request.Builder()
                .url(url)
                .post(RequestBody.create(body.toString(), MediaType.get("application/json"))));
    }

    public Frames lines(HttpUrl url) throws IOException {
        Answer answer = send(streaming, new Request.Builder().url(url), MOST_REDIRECTS);
        return new HttpLines(answer.call, answer.response);
    }

    private JsonNode json(Request.Builder request) throws IOException {
        try (Response response = send(http, request, MOST_REDIRECTS).response) {
            try {
                return JSON.readTree(response.peekBody(MOST_BYTES).bytes());
            } catch (IOException e) {
                throw new BrokenAnswer(e);
            }
        }
    }

    private record Answer(Call call, Response response) {}

    private Answer send(OkHttpClient client, Request.Builder request, int redirects) throws IOException {
        if (token.isPresent()) {
            request.header("Authorization", token.header());
        }
        Call call = client.newCall(request.header("User-Agent", "Tweetstorm").build());
        Response response = call.execute();
        Optional.ofNullable(response.headers().getInstant("Date"))
                .ifPresent(date -> clockAhead = date.toEpochMilli() - System.currentTimeMillis());
        if (response.isSuccessful()) {
            return new Answer(call, response);
        }
        try (response) {
            HttpUrl from = call.request().url();
            HttpUrl to =
                    response.isRedirect() ? from.resolve(requireNonNullElse(response.header("Location"), "")) : null;
            if (to != null && redirects > 0 && isSafe(to) && ("." + to.host()).endsWith("." + from.host())) {
                return send(client, request.url(to), redirects - 1);
            }
            throw new HttpRefusal(
                    response.code(),
                    to != null
                            ? "and redirects to " + to.scheme() + "://" + to.host() + ", which you did not name"
                            : token.withheldFrom(response.peekBody(4_000).string()),
                    response.code() == 429 ? pauseIn(response) : Duration.ZERO);
        }
    }

    /** X gives the end of a rate limit in seconds since the epoch, and Mastodon as a date. */
    private Duration pauseIn(Response response) {
        String date = requireNonNullElse(response.header("X-RateLimit-Reset"), "");
        long end = Math.max(
                1_000 * NumberUtils.toLong(response.header("X-Rate-Limit-Reset")),
                date.matches("\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?Z")
                        ? Instant.parse(date).toEpochMilli()
                        : 0);
        return Collections.max(List.of(
                Duration.ofMillis(Math.min(LONGEST_PAUSE.toMillis(), end + 1_000 - now())),
                new Retry.Later("", response.header("Retry-After")).pause));
    }
}
