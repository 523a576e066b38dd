package dev.tweetstorm.cli;

import static dev.tweetstorm.cli.Browser.soon;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;
import org.openqa.selenium.chrome.ChromeDriver;

/** The page in a real browser, served by the launcher from a real AsterixDB. */
@Timeout(600)
class DashboardIT {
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

    private void loadTheWeek() throws Exception {
        user.ok("run", Week.write(folder).toString(), "--corpus", CORPUS, "--track", "redline", "--track", "blueline");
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

    /** Posts with equal scores may come in any order, so lists are compared by their scores. */
    private List<Double> scoresOf(List<String> texts) {
        return texts.stream()
                .map(text -> user.db()
                        .query("SELECT VALUE t.towards.redline.score FROM Tweets t WHERE t.text = '" + text
                                + "' LIMIT 1")
                        .get(0)
                        .asDouble())
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void anEventLeadsToItsReasonsAndItsPosts(Browser.Make make) throws Exception {
        try (Browser browser = new Browser(make, folder)) {
            loadTheWeek();
            browser.driver.get(
                    serve("dashboard", "--asterixdb", user.db().client.url()));
            browser.awaitText("#events", "redline", "Mood fell", "Mar 10, 2024");
            soon().untilAsserted(() -> assertThat(browser.texts("#topics td:first-child"))
                    .containsExactly("All posts", "redline", "blueline"));
            assertThat(browser.text("#zone")).contains("New_York");

            browser.find("#events button").sendKeys(Keys.ENTER);
            browser.awaitText("#why-title", "Why did the mood fall? redline");
            browser.awaitText("#terms", "engine fire");
            browser.awaitText("#examples", "engine fire");
            assertThat(browser.driver.switchTo().activeElement()).isEqualTo(browser.find("#why-title"));
            awaitPostsOfFirstTerm(browser, " negative posts with “engine fire”");
            assertThat(browser.texts("#posts p")).isNotEmpty().allMatch(text -> text.contains("engine fire"));
            browser.driver.navigate().refresh();
            browser.awaitText("#terms", "engine fire");
            browser.driver.navigate().back();
            browser.awaitText("#why-title", "complain");

            browser.click("#marks button");
            browser.awaitText("#why-title", "Why did the mood fall?");
            browser.click("#close-event");
            browser.awaitText("#topics .chosen", "All posts");
            assertChoicesStayWhereTheyBelong(browser);

            browser.click("#topics [value=redline]");
            browser.click("#sorts [value=negative]");
            // Posts with the same text have one place in the list.
            List<Double> worst = user
                    .db()
                    .query(
                            "SELECT VALUE min(t.towards.redline.score) FROM Tweets t WHERE 'redline' IN t.topics GROUP BY t.text ORDER BY min(t.towards.redline.score) LIMIT 16")
                    .stream()
                    .map(JsonNode::asDouble)
                    .toList();
            soon().untilAsserted(() ->
                    assertThat(scoresOf(browser.texts("#posts p"))).isEqualTo(worst.subList(0, 8)));
            browser.click("#next");
            soon().untilAsserted(() ->
                    assertThat(scoresOf(browser.texts("#posts p"))).isEqualTo(worst.subList(8, 16)));
            browser.find("#words").sendKeys("\"wonderful redline\" pier", Keys.ENTER);
            soon().untilAsserted(() -> assertThat(browser.texts("#posts p"))
                    .hasSize(8)
                    .allMatch(text -> text.contains("wonderful redline pier")));

            browser.enter("#from", "2024-03-22T00:00");
            browser.click("#span button");
            browser.awaitText("#span-fault", "before");
            browser.enter("#from", "2024-03-10T00:00");
            browser.enter("#to", "2024-03-11T00:00");
            browser.click("#span button");
            browser.click("#topics [value=blueline]");
            browser.click("#csv[aria-disabled=false]");
            Path csv = browser.downloads.resolve("mood-blueline.csv");
            soon().until(() -> Files.exists(csv) && Files.size(csv) > 0);
            // That day has 23 hours.
            long posts = user.db()
                    .count(
                            "Tweets t WHERE 'blueline' IN t.topics AND t.createdAt >= datetime('2024-03-10T05:00:00') AND t.createdAt < datetime('2024-03-11T04:00:00')");
            assertThat(Files.readAllLines(csv).stream()
                            .skip(1)
                            .mapToLong(row -> Long.parseLong(row.split(",", -1)[3]))
                            .sum())
                    .isEqualTo(posts);
            browser.awaitText("#reading", "of " + posts + " posts");
            browser.awaitText("#topics .chosen", Long.toString(posts), browser.text("#level"));
            browser.click("#png");
            Path png = browser.downloads.resolve("mood-blueline.png");
            soon().until(() -> ImageIO.read(png.toFile()).getWidth() > 1_500);
        }
    }

    /** The list must come to have as many posts as the term says. Either may still show an earlier answer. */
    private static void awaitPostsOfFirstTerm(Browser browser, String which) {
        soon().untilAsserted(() -> assertThat(browser.text("#total"))
                .contains(browser.find("#terms button").getDomAttribute("title").replace(" posts", which)));
    }

    private void assertChoicesStayWhereTheyBelong(Browser browser) {
        browser.enter("#from", "2024-03-07T00:00");
        browser.find("#words").sendKeys("unsent");
        browser.click("#sides [value=positive]");
        browser.awaitText("#why-note", "positive posts");
        browser.click("#terms button");
        awaitPostsOfFirstTerm(browser, " positive posts with");
        assertThat(browser.texts("#posts small > b:first-child"))
                .isNotEmpty()
                .allMatch(label -> label.endsWith("positive"));
        browser.click("#topics [value=blueline]");
        soon().untilAsserted(() -> assertThat(browser.text("#total")).matches("[\\d,]+ posts"));
        assertThat(browser.find("#from").getDomProperty("value")).startsWith("2024-03-07");
        assertThat(browser.find("#words").getDomProperty("value")).isEqualTo("unsent");
        browser.find("#words").sendKeys(" OR", Keys.ENTER);
        browser.awaitText("#query-note", "a word is missing");
        assertThat(browser.text("#status")).contains("No run");

        browser.driver.executeScript("location.hash += '&from=yesterday'");
        browser.awaitText("#trouble", "its times cannot be read");
        assertThat(browser.text("#status")).doesNotContain("Disconnected");
        browser.click("#trouble a");
        // A link that was made as the event began leads to all of it, and zooming keeps it in the middle.
        browser.driver.executeScript(
                "location.hash = 'event=redline/mood-down/2024-03-10T13:30:00Z/2024-03-10T13:40:00Z&from=1710075600000&to=1710079200000'");
        soon().untilAsserted(() -> assertThat(browser.find("#to").getDomProperty("value"))
                .isBetween("2024-03-10T14:30", "2024-03-10T16:30"));
        browser.click("#zoom-out");
        soon().untilAsserted(() ->
                assertThat(browser.find("#from").getDomProperty("value")).isBetween("2024-03-10T03", "2024-03-10T08"));
        browser.click("#close-event");
        browser.awaitText("#why-title", "complain");
        soon().until(() -> {
            browser.click("#chart");
            return browser.text("#why-title").contains("Why did the mood fall?");
        });
        browser.click("#ranges [value='0']");
    }

    @Test
    void textStaysTextOnAPhoneAndFaultsAreShown() throws Exception {
        try (Browser browser = new Browser(Browser.Make.CHROMIUM, folder)) {
            String url = serve("dashboard");
            browser.driver.get(url);
            browser.awaitText("main", "No trends yet");
            user.ok(
                    "run",
                    Files.writeString(folder.resolve("other.jsonl"), "{\"text\":\"good\"}\nnot\nJSON\n")
                            .toString());
            browser.awaitText("#health", "Dead letters\n2");
            browser.awaitText("#mood-card", "the mean of 1 post", "These posts have no dates");
            loadTheWeek();
            soon().until(() -> browser.texts("#corpus option").contains(CORPUS));
            browser.click("#corpus option");
            browser.awaitText("#posts", Week.HOSTILE, "<u>x</u>");
            browser.awaitText("#health", "Dead letters\n1");
            assertThat(browser.driver.getTitle()).isEqualTo("Tweetstorm");
            assertThat(browser.texts("main img, main script, main u, header b")).isEmpty();
            browser.find("#sentence").sendKeys("what a wonderful day");
            browser.awaitText("#verdict", "positive", "default@");

            ChromeDriver chrome = (ChromeDriver) browser.driver;
            chrome.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", 360, "height", 900, "deviceScaleFactor", 1, "mobile", true));
            chrome.executeCdpCommand("Emulation.setTouchEmulationEnabled", Map.of("enabled", true));
            soon().until(() -> chrome.executeScript("scrollTo(0, 0); return document.documentElement.scrollWidth")
                    .equals(360L));
            // A swipe misses if the page moves under it, as it does while a card fills or a fling runs out.
            soon().until(() -> {
                browser.swipe("#chart", 0, -120);
                return chrome.executeScript("return scrollY > 50").equals(true);
            });
            assertThat(browser.text("#now")).isEmpty();
            assertThat(chrome.executeScript(
                            "return document.getElementById('status').getBoundingClientRect().top >= 0"))
                    .isEqualTo(true);
            String from = browser.find("#from").getDomProperty("value");
            soon().untilAsserted(() -> {
                browser.swipe("#chart", 40, 0);
                assertThat(browser.find("#from").getDomProperty("value")).isLessThan(from);
            });
            browser.click("#now");

            browser.awaitText("#posts", Week.HOSTILE);
            user.ok("delete", "--id", "hostile");
            soon().untilAsserted(() -> assertThat(browser.text("main")).doesNotContain("onerror"));
            assertThat(browser.errors()).isEmpty();

            assertThat(raw(url, "GET /", "localhost:1")).contains("200 OK", "default-src 'none'");
            assertThat(raw(url, "GET /api/catalog", "evil.example"))
                    .contains("403")
                    .doesNotContain("mine");
            assertThat(raw(url, "GET /api/mood?corpus=default&topic=all&from=0;DROP&to=1", "localhost"))
                    .contains("400", "from must be a whole number");
            assertThat(raw(
                            url,
                            "GET /api/mood?corpus=default&topic='%20OR%20''='&offset=0&from=-9999999999999999&to=9999999999999999",
                            "localhost"))
                    .contains("200 OK", "\"' OR ''='\":[]");
            assertThat(raw(url, "GET /../pom.xml", "localhost")).contains("404");

            String pid = Long.toString(started.get(0).process().pid());
            new ProcessBuilder("sh", "-c", "kill -STOP " + pid).start().waitFor();
            try {
                // Sooner than a request gives up.
                await().atMost(Duration.ofSeconds(60))
                        .until(() -> browser.text("#status").contains("Disconnected"));
                browser.click("#topics [value=redline]");
                soon().until(() -> !browser.find("#posts").isDisplayed()
                        && browser.text("#reading").isEmpty());
                assertThat(browser.find("#csv").getDomAttribute("aria-disabled"))
                        .isEqualTo("true");
            } finally {
                new ProcessBuilder("sh", "-c", "kill -CONT " + pid).start().waitFor();
            }
            browser.awaitText("#status", "No run");
            started.get(0).process().destroy();
            browser.find("#sentence").sendKeys("!");
            browser.awaitText("#verdict", "Not scored");
        }
    }

    @Test
    void theDemoMovesHasCausesAndAddsNothingTwice() throws Exception {
        try (Browser browser = new Browser(Browser.Make.CHROMIUM, folder)) {
            browser.driver.get(serve(
                    "demo",
                    "--set",
                    "dashboard.hosts=with.a.token",
                    "--set",
                    "classes.posts.priority=1",
                    "--set",
                    "classes.posts.target=5s"));

            browser.awaitText("body", "Live", "Figures up to", "coffee", "trains", "weather", "default@");
            browser.awaitText("#classes", "posts", "5,000 ms");
            browser.awaitText("#posts", "generated");
            for (String moving : List.of("#reading", "#posts")) {
                String before = browser.text(moving);
                soon().until(() -> !browser.text(moving).equals(before));
            }
            browser.click("#ranges [value='60']");
            soon().until(() -> {
                browser.click("#events button:has(.mood-down)");
                return browser.text("#terms").contains("signal failure");
            });
            browser.click("#earlier");
            browser.awaitText("#status", "Paused");
            browser.click("#now");
            browser.awaitText("#status", "Live");
            assertThat(browser.errors()).isEmpty();
        }
        stop();
        String recent = "Tweets t WHERE t.createdAt < datetime_from_unix_time_in_ms("
                + (System.currentTimeMillis() - 60_000) + ")";
        long posts = user.db().count(recent);
        long all = user.db().count("Tweets");
        serve("demo");
        await().atMost(Launch.PATIENCE)
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> user.db().count("Tweets") > all);
        stop();
        assertThat(user.db().count(recent)).isEqualTo(posts);
    }
}
