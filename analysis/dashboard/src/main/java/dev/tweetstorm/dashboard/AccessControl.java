package dev.tweetstorm.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import dev.tweetstorm.access.Peers;
import dev.tweetstorm.access.RequestOrigins;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Decides who may use the dashboard. On loopback that is its owner. Anyone else needs the token, which is the first
 * part of every path: the page's links are relative, so they carry it, and unlike a cookie it does not go to the host's
 * other ports.
 */
final class AccessControl {
    private final boolean onLoopback;
    private final List<String> names;
    private final boolean shared;
    private final String prefix;

    /** @param moreNames the names in the setting dashboard.hosts, which are for a proxy or another machine */
    AccessControl(InetSocketAddress listening, String name, List<String> moreNames) {
        onLoopback = listening.getAddress().isLoopbackAddress();
        names = Stream.concat(Stream.of(name), moreNames.stream())
                .map(RequestOrigins::nameIn)
                .toList();
        shared = !onLoopback || !moreNames.isEmpty();
        byte[] token = new byte[16];
        new SecureRandom().nextBytes(token);
        prefix = "/" + HexFormat.of().formatHex(token) + "/";
    }

    boolean isShared() {
        return shared;
    }

    /** Returns the path of the page, as it is printed. */
    String home() {
        return shared ? prefix : "/";
    }

    /** Returns the request's path without the token. */
    String pathOf(HttpExchange exchange) {
        String path = exchange.getRequestURI().getPath();
        return hasToken(exchange) ? path.substring(prefix.length() - 1) : path;
    }

    /** Returns the reason to refuse the request, if there is one. */
    Optional<String> refusal(HttpExchange exchange) {
        Headers headers = exchange.getRequestHeaders();
        String host = requireNonNullElse(headers.getFirst("Host"), "");
        if (!isOurs(host)) {
            return Optional.of("this is not a name of the dashboard; add it to the setting dashboard.hosts");
        }
        String origin = headers.getFirst("Origin");
        // A proxy may pass on a Host of its own, and leave one of our names as the origin.
        boolean proxied = origin != null
                && !RequestOrigins.isLoopback(origin.replaceFirst("^https?://", ""))
                && names.contains(RequestOrigins.nameIn(origin.replaceFirst("^https?://", "")))
                && RequestOrigins.isLoopback(host);
        // A link from another site may open the page, but only the page itself may call the API.
        if ((RequestOrigins.isForeign(origin, host) && !proxied)
                || (pathOf(exchange).startsWith("/api/")
                        && RequestOrigins.isCrossSite(headers.getFirst("Sec-Fetch-Site")))) {
            return Optional.of("other sites may not ask the dashboard");
        }
        if (hasToken(exchange)
                || (onLoopback && Peers.isOwner(exchange.getLocalAddress(), exchange.getRemoteAddress()))) {
            return Optional.empty();
        }
        return Optional.of(
                shared
                        ? "open the whole address that the dashboard printed, with its token"
                        : "only the user who started the dashboard may open it; see the settings dashboard.address and dashboard.hosts");
    }

    /** Guards against DNS rebinding: another site can point a name of its own at this machine, but not an IP address. */
    private boolean isOurs(String host) {
        String name = RequestOrigins.nameIn(host);
        return RequestOrigins.isLoopback(host)
                || names.contains(name)
                || (!onLoopback && name.matches("\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+]"));
    }

    private boolean hasToken(HttpExchange exchange) {
        return MessageDigest.isEqual(
                prefix.getBytes(UTF_8),
                StringUtils.left(exchange.getRequestURI().getPath(), prefix.length())
                        .getBytes(UTF_8));
    }
}
