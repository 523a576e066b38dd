package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.lang3.RandomStringUtils;
import org.apache.commons.lang3.StringUtils;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.chrome.ChromeDriver;

/** The report on posts with no dates and with stray ones, on a phone, on paper and as a workbook. */
class ReportIT {
    @TempDir
    Path folder;

    /** These are a hundred days of model-written posts, with five that have no date and two whose clocks were wrong. */
    private void writePosts() throws IOException {
        Random random = new Random(1);
        List<String> rows = new ArrayList<>(List.of("id,created_at,author,followers,url,text"));
        for (int i = 0; i < 3_007; i++) {
            String time = i < 3_000
                    ? Instant.parse("2024-01-01T00:00:00Z")
                            .plusSeconds(2_880L * i)
                            .toString()
                    : i < 3_005 ? "" : i == 3_005 ? "1970-01-02" : "2099-01-01";
            boolean isOurs = i % 2 == 0;
            String opinion = i >= 3_000 || random.nextInt(10) < (isOurs ? 7 : 2)
                    ? "I hate the rusty lid of"
                    : "I love the quiet whistle of";
            rows.add(StringUtils.joinWith(
                    ",",
                    i,
                    time,
                    i % 3 == 0 ? "evil\u202Ename" : "user" + i,
                    i,
                    "https://posts.example/" + i,
                    opinion
                            + (isOurs ? " zorvia " : " quillo ")
                            + RandomStringUtils.random(6, 0, 0, true, false, null, random)));
        }
        Files.write(folder.resolve("posts.csv"), rows);
    }

    @Test
    void undatedAndStrayPostsSetNoDayAndThePageFitsAnyPaper() throws Exception {
        User user = new User(folder);
        writePosts();
        user.ok(
                "run",
                "posts.csv",
                "--track",
                "zorvia",
                "--track",
                "quillo",
                "--track",
                "a_topic_with_a_very_long_name_indeed=whistle");

        assertThat(user.ok("summary", "--topic", "all")
                        .json()
                        .get(0)
                        .path("posts")
                        .asInt())
                .isEqualTo(3_007);
        assertThat(user.ok("summary", "--topic", "all", "--from", "2024")
                        .json()
                        .get(0)
                        .path("posts")
                        .asInt())
                .isEqualTo(3_001);
        assertThat(user.ok("search", "--from", "2024", "--count").out().strip()).isEqualTo("3001");
        assertThat(user.ok("summary", "--topic", "all", "--by", "year").json())
                .extracting(row -> row.path("year").asText() + " " + row.path("posts"))
                .containsExactly("1970-01-01 1", "2024-01-01 3000", "2099-01-01 1", "null 5");
        assertThat(user.ok("events").json()).isEmpty();

        assertThat(user.ok("report", "--out", "all.html").out())
                .contains("“zorvia” (zorvia) fared worst", "the days have too few posts")
                .doesNotContain("worst day");
        assertThat(folder.resolve("all.html"))
                .content()
                .contains(
                        "from 1 January 2024 to 9 April 2024",
                        "5 posts with no date",
                        "2 posts dated far from the rest")
                .doesNotContain("<th>" + LocalDate.now(ZoneOffset.UTC), "<th>2099", "\u202E");
        assertThat(user.ok(
                                "report",
                                "--topic",
                                "zorvia",
                                "--from",
                                "2024-03-01",
                                "--to",
                                "2024-04-01",
                                "--out",
                                "own.html")
                        .out())
                .contains("Against the period before", "fared worse than", "“quillo”");
        String own = Files.readString(folder.resolve("own.html"));
        assertThat(StringUtils.substringBetween(own, "<h2>Complaints", "<h2>Praise"))
                .contains("rusty lid")
                .doesNotContain("quillo");
        assertThat(StringUtils.substringBetween(own, "<h2>Praise", "<h2>Posts of most"))
                .contains("quiet whistle");
        assertThat(StringUtils.substringBetween(own, "most reach</h2>", "</blockquote>"))
                .contains("2,728 followers", "https://posts.example/2728");

        user.ok("report", "--topic", "zorvia", "--out", "own.xlsx");
        try (ReadableWorkbook book =
                new ReadableWorkbook(folder.resolve("own.xlsx").toFile())) {
            assertThat(book.getSheets().map(sheet -> sheet.getName()))
                    .containsExactly("Summary", "Findings", "Days", "Complaints", "Praise", "Top posts", "Authors");
            assertThat(book.getFirstSheet().read().get(1).getCellAsNumber(1)).hasValue(BigDecimal.valueOf(3_007));
            assertThat(book.findSheet("Days").orElseThrow().read()).hasSize(101);
        }
        try (Browser browser = new Browser(Browser.Make.CHROMIUM, folder)) {
            for (String page : List.of("all.html", "own.html")) {
                browser.driver.get(folder.resolve(page).toUri().toString());
                assertFits((ChromeDriver) browser.driver);
            }
        }
    }

    private static double measure(ChromeDriver chrome, String selector, String figure, String choose) {
        return ((Number) chrome.executeScript(
                        "return Math." + choose
                                + "(...[...document.querySelectorAll(arguments[0])].filter((e) => e.getClientRects().length).map((e) => "
                                + figure + "))",
                        selector))
                .doubleValue();
    }

    private static void assertFits(ChromeDriver chrome) {
        String height = "e.getBoundingClientRect().height";
        for (int width : List.of(320, 390, 680)) {
            chrome.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("media", width == 680 ? "print" : "screen"));
            chrome.executeCdpCommand(
                    "Emulation.setDeviceMetricsOverride",
                    Map.of("width", width, "height", 800, "deviceScaleFactor", 1, "mobile", true));
            assertThat(measure(chrome, "html", "e.scrollWidth", "max")).isEqualTo(width);
            assertThat(measure(chrome, "#topics", height, "max")).isLessThan(300);
            assertThat(measure(chrome, ".days tbody th", height, "max")).isLessThan(30);
            assertThat(measure(chrome, "svg text", height, "min")).isGreaterThan(11);
        }
        // On paper, no row of a table is scrolled out of sight, and the three kinds of bar differ in grey.
        assertThat(measure(chrome, ".scroll", "e.scrollHeight - e.clientHeight + e.scrollWidth - e.clientWidth", "max"))
                .isZero();
        List<Double> greys = Stream.of("negative", "positive", "neutral")
                .map(label -> measure(
                        chrome,
                        "rect." + label,
                        "getComputedStyle(e).fill.match(/\\d+/g).reduce((sum, part, i) => sum + part * [0.3, 0.59, 0.11][i], 0)",
                        "max"))
                .toList();
        assertThat(List.of(greys.get(1) - greys.get(0), greys.get(2) - greys.get(1)))
                .allMatch(step -> step > 60);
    }
}
