package dev.tweetstorm.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.interactions.Actions;

/** The page in a real browser, served by the launcher from a real AsterixDB. */
@Timeout(300)
class DashboardIT {
    private static final String HOSTILE =
            "awful <img src=x onerror=\"document.title='owned'\"><script>document.title='owned'</script> {a|b} '); DROP DATAVERSE x; -- I hate acme";
    private static final String CORPUS = "<b>\"mine'`</b>";

    @TempDir
    Path folder;

    private User user;

    @BeforeEach
    void arrive() {
        user = new User(folder);
    }

    private final List<Launch> started = new ArrayList<>();

    @AfterEach
    void stop() throws Exception {
        for (Launch launch : started) {
            launch.process().destroy();
            launch.end();
        }
    }

    private String serve(String... arguments) throws IOException {
        Launch launch =
                user.start(Stream.concat(Stream.of(arguments), Stream.of("--set", "dashboard.address=127.0.0.1:0"))
                        .toArray(String[]::new));
        started.add(launch);
        return launch.awaitAddress();
    }

    private static String post(int id, int minute, String text, String author) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("id", id)
                .put("text", text)
                .put("author", author)
                .put(
                        "createdAt",
                        Instant.parse("2024-03-01T10:00:00Z")
                                .plusSeconds(60L * minute)
                                .toString())
                .toString();
    }

    /** The head of the answer to a request as it is written here. */
    private static String raw(String url, String request, String host) throws IOException {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), URI.create(url).getPort())) {
            socket.getOutputStream()
                    .write((request + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void anArchiveCanBeExploredAndItsTextStaysText() throws Exception {
        try (Browser browser = new Browser(folder)) {
            String url = serve("dashboard");
            browser.driver.get(url);
            browser.awaitText("main", "No trends yet", "Not running");

            List<String> lines = new ArrayList<>(IntStream.range(0, 6_000)
                    .mapToObj(i -> post(
                            i,
                            i / 50,
                            (i / 50 < 90 == (i % 10 > 0) ? "I love this, thank you " : "this is so sad, I hate it ")
                                    + (i % 2 == 0 ? "acme" : "tea"),
                            "someone"))
                    .toList());
            lines.addAll(List.of(post(-1, 120, HOSTILE, "<u>x</u>"), "not JSON"));
            user.ok(
                    "run",
                    Files.write(folder.resolve("posts.jsonl"), lines).toString(),
                    "--corpus",
                    CORPUS,
                    "--track",
                    "acme");
            browser.driver.navigate().refresh();

            browser.awaitText("#latest", HOSTILE, "<u>x</u>");
            browser.awaitText("#shifts", "Down", "11:30:00");
            browser.awaitText("#health", "Dead letters\n1");
            assertThat(browser.text("#corpus")).contains(CORPUS);
            assertThat(browser.driver.getTitle()).isEqualTo("Tweetstorm");
            assertThat(browser.driver.findElements(By.cssSelector("main img, main script, main u, header b")))
                    .isEmpty();

            browser.find("#topics button[value=acme]").sendKeys(Keys.ENTER);
            browser.awaitText("#mood-title", "acme");
            browser.awaitText("#positive", "thank you acme");
            await().untilAsserted(() -> assertThat(browser.text("#positive")).doesNotContain("tea"));
            browser.find("#shifts button").sendKeys(Keys.SPACE);
            browser.awaitText("#band", "11:36:00");
            browser.find("#earlier").click();
            browser.awaitText("#band", "11:30:00");
            browser.find("#csv").click();
            browser.find("#png").click();
            Path csv = browser.downloads.resolve("mood-acme.csv");
            await().until(() -> Files.exists(csv) && Files.exists(browser.downloads.resolve("mood-acme.png")));
            assertThat(Files.readAllLines(csv))
                    .hasSize(15)
                    .last()
                    .asString()
                    .startsWith("acme,2024-03-01T11:30:00.000Z,60,25,-0.");
            assertThat(ImageIO.read(browser.downloads.resolve("mood-acme.png").toFile())
                            .getWidth())
                    .isGreaterThan(2_000);
            String from = browser.find("#from").getDomProperty("value");
            new Actions(browser.driver)
                    .clickAndHold(browser.find("#chart"))
                    .moveByOffset(150, 0)
                    .moveByOffset(150, 0)
                    .release()
                    .perform();
            await().untilAsserted(() ->
                    assertThat(browser.find("#from").getDomProperty("value")).isLessThan(from));

            browser.find("#sentence").sendKeys("what a wonderful day");
            browser.awaitText("#verdict", "positive", "default@");

            browser.driver.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 360, "height", 800, "deviceScaleFactor", 1, "mobile", true));
            browser.find("#ranges [data-minutes='0']").click();
            browser.awaitText("#latest", HOSTILE);
            await().untilAsserted(() -> assertThat(
                            browser.driver.executeScript("return document.documentElement.scrollWidth"))
                    .isEqualTo(360L));

            user.ok("delete", "--id", "-1");
            await().atMost(Launch.PATIENCE)
                    .untilAsserted(() -> assertThat(browser.text("main")).doesNotContain("onerror"));
            assertThat(user.ok("trends", "rebuild", "--track", "drink=tea", "--json")
                            .json()
                            .get(0)
                            .path("tweets")
                            .asInt())
                    .isEqualTo(6_000);
            browser.awaitText("#topics", "acme", "drink");
            browser.find("#topics button[value=drink]").click();
            browser.awaitText("#negative", "hate it tea");
            assertThat(browser.errors()).isEmpty();

            assertThat(raw(url, "GET /", "localhost:1")).contains("200 OK", "default-src 'none'");
            assertThat(raw(url, "GET /api/catalog", "evil.example"))
                    .contains("403")
                    .doesNotContain("mine");
            assertThat(raw(url, "GET /api/mood?corpus=x&topic=all&seconds=1;DROP&from=0&to=1", "localhost"))
                    .contains("400", "seconds must be a whole number");
            assertThat(raw(
                            url,
                            "GET /api/mood?corpus='%20OR%20''='&topic=all&seconds=60&from=-9999999999999999&to=9999999999999999",
                            "localhost"))
                    .contains("200 OK", "\"points\":[]");
            assertThat(raw(url, "GET /../pom.xml", "localhost")).contains("404");

            started.get(0).process().destroy();
            browser.awaitText("#trouble", "does not answer");
            assertThat(browser.text("#status")).contains("Disconnected");
        }
    }

    @Test
    void theDemoMoves() throws Exception {
        try (Browser browser = new Browser(folder)) {
            browser.driver.get(serve(
                    "demo",
                    "--set",
                    "dashboard.hosts=with.a.token",
                    "--set",
                    "classes.posts.priority=1",
                    "--set",
                    "classes.posts.target=5s"));

            browser.awaitText("body", "Live", "coffee", "trains", "weather", "default@");
            browser.awaitText("#classes", "posts", "5,000 ms");
            browser.awaitText("#latest", "generated");
            for (String moving : List.of("#band", "#latest")) {
                String before = browser.text(moving);
                await().atMost(Launch.PATIENCE)
                        .until(() -> !browser.text(moving).equals(before));
            }
            assertThat(browser.errors()).isEmpty();
        }
    }
}
