package dev.tweetstorm.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.Digest;
import dev.tweetstorm.tweets.UsageException;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import okhttp3.Credentials;
import okhttp3.HttpUrl;
import okhttp3.MediaType;
import okhttp3.OkHttpClient;
import okhttp3.Request;
import okhttp3.RequestBody;
import okhttp3.Response;

/** The receiver of alerts. Its address is a secret, so no message names any part of it. */
public final class Webhook {
    /** The alert was not taken. */
    public static final class Refused extends IOException {
        /** Whether another alert may fare better. */
        final boolean isOfTheBody;

        Refused(String why, boolean isOfTheBody) {
            super(why);
            this.isOfTheBody = isOfTheBody;
        }
    }

    private static final Duration PATIENCE = Duration.ofSeconds(30);
    private final HttpUrl url;

    /** No connection is kept, and none is tried again unasked: either could deliver an alert twice. */
    private final OkHttpClient http = new OkHttpClient.Builder()
            .followRedirects(false)
            .retryOnConnectionFailure(false)
            .readTimeout(PATIENCE)
            .callTimeout(PATIENCE)
            .build();

    public Webhook(String address) {
        url = Optional.ofNullable(HttpUrl.parse(address))
                .orElseThrow(() -> new UsageException("--alert needs an address that starts with https:// or http://"));
    }

    public void post(ObjectNode alert) throws Refused {
        Request.Builder request = new Request.Builder()
                .url(url)
                .header("Connection", "close")
                .header(
                        "Idempotency-Key",
                        new Digest()
                                .add(alert.path("corpus").asText())
                                .add(alert.path("id").asText())
                                .finish())
                .post(RequestBody.create(alert.toString().getBytes(UTF_8), MediaType.get("application/json")));
        if (!url.username().isEmpty()) {
            request.header("Authorization", Credentials.basic(url.username(), url.password(), UTF_8));
        }
        int status;
        try (Response response = http.newCall(request.build()).execute()) {
            status = response.code();
        } catch (IOException e) {
            throw new Refused("the receiver cannot be reached (" + e.getClass().getSimpleName() + ")", false);
        }
        if (status / 100 != 2) {
            throw new Refused(
                    "the receiver answers with HTTP status " + status, status == 400 || status == 413 || status == 422);
        }
    }

    boolean isBusy() {
        return http.dispatcher().runningCallsCount() > 0;
    }
}
