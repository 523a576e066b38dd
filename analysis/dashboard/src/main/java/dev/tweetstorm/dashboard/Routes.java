package dev.tweetstorm.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.net.URL;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.Strings;
import org.jspecify.annotations.Nullable;

/** Routes HTTP requests to the static files and the API. */
final class Routes implements HttpHandler {
    private static final int MAX_SENTENCE_BYTES = 10_000;
    private static final int MAX_LABELS_BYTES = 200_000;
    private static final Set<String> WRITES = Set.of("/api/draw", "/api/labels");
    private static final JsonMapper JSON = new JsonMapper();

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
                    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options", "nosniff",
            "Referrer-Policy", "no-referrer",
            "Cross-Origin-Resource-Policy", "same-origin",
            "Cache-Control", "no-store");

    private static final Pattern FILE = Pattern.compile("/(?:echarts/)?[a-z.]+\\.(html|css|js|svg)");

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

    private final Api api;
    private final Review review;
    private final Catalog catalog;
    private final AccessControl admission;
    private final Cache cache = new Cache(4);

    private record Answer(int status, String type, byte[] body) {
        static Answer json(int status, Object value) throws IOException {
            return new Answer(status, "application/json", JSON.writeValueAsBytes(value));
        }

        static Answer error(int status, @Nullable String message) throws IOException {
            return json(status, Map.of("error", String.valueOf(message)));
        }
    }

    Routes(Api api, Review review, AccessControl admission) {
        this.review = review;
        catalog = api.catalog;
        this.api = api;
        this.admission = admission;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Answer answer;
            try {
                answer = answer(exchange);
            } catch (UserException e) {
                answer = Answer.error(400, e.getMessage());
            } catch (IOException e) {
                answer = Answer.error(503, api.explain(e));
            }
            HEADERS.forEach(exchange.getResponseHeaders()::set);
            exchange.getResponseHeaders().set("Content-Type", answer.type + "; charset=utf-8");
            exchange.sendResponseHeaders(answer.status, answer.body.length);
            exchange.getResponseBody().write(answer.body);
        }
    }

    private Answer answer(HttpExchange exchange) throws IOException {
        Optional<String> refusal = admission.refusal(exchange);
        if (refusal.isPresent()) {
            return Answer.error(403, refusal.get());
        }
        String path = admission.pathOf(exchange);
        String method = path.equals("/api/try") || WRITES.contains(path) ? "POST" : "GET";
        if (!exchange.getRequestMethod().equals(method)) {
            exchange.getResponseHeaders().set("Allow", method);
            return Answer.error(405, "use " + method);
        }
        if (WRITES.contains(path) && !review.isWritable) {
            return Answer.error(
                    403,
                    "this dashboard is shared, and so read-only; its owner can allow labels with --set dashboard.writable=true");
        }
        // A form on another site cannot send this type, whatever a browser says of its origin.
        if (WRITES.contains(path)
                && !Strings.CI.startsWith(exchange.getRequestHeaders().getFirst("Content-Type"), "application/json")) {
            return Answer.error(415, "send application/json");
        }
        Matcher name = FILE.matcher(path.equals("/") ? "/index.html" : path);
        URL file = name.matches() ? Routes.class.getResource(name.group().substring(1)) : null;
        if (file != null) {
            return new Answer(200, requireNonNull(TYPES.get(name.group(1))), IOUtils.toByteArray(file));
        }
        View view = View.parse(requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
        return switch (path) {
            case "/api/catalog" -> shared(path, catalog::list);
            case "/api/health" -> shared(List.of(path, view), () -> api.health(view));
            case "/api/mood" -> shared(List.of(path, view), () -> api.mood(view));
            case "/api/events" -> shared(List.of(path, view), () -> api.events(view));
            case "/api/why" -> shared(List.of(path, view), () -> api.why(view));
            case "/api/posts" -> shared(List.of(path, view), () -> api.posts(view));
            case "/api/themes" -> shared(List.of(path, view), () -> api.themes(view));
            case "/api/review" -> Answer.json(200, review.state(view));
            case "/api/draw" -> Answer.json(200, review.draw(view));
            case "/api/labels" -> Answer.json(200, review.label(view, labelsIn(exchange)));
            case "/api/try" -> {
                byte[] sentence = exchange.getRequestBody().readNBytes(MAX_SENTENCE_BYTES + 1);
                yield sentence.length > MAX_SENTENCE_BYTES
                        ? Answer.error(413, "a sentence may have " + MAX_SENTENCE_BYTES + " bytes at most")
                        : Answer.json(200, api.judge(view, new String(sentence, UTF_8)));
            }
            default -> Answer.error(404, "there is no such page");
        };
    }

    private static List<Review.Label> labelsIn(HttpExchange exchange) throws IOException {
        try {
            return List.of(
                    JSON.readValue(exchange.getRequestBody().readNBytes(MAX_LABELS_BYTES), Review.Label[].class));
        } catch (JsonProcessingException e) {
            throw new UsageException("the labels must be a JSON list of " + MAX_LABELS_BYTES + " bytes at most");
        }
    }

    private Answer shared(Object question, IOSupplier<Object> source) throws IOException {
        return Answer.json(200, cache.get(question, source));
    }
}
