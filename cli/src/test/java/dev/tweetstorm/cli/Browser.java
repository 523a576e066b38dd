package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.openqa.selenium.By;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.firefox.FirefoxDriver;
import org.openqa.selenium.firefox.FirefoxOptions;
import org.openqa.selenium.firefox.GeckoDriverService;
import org.openqa.selenium.interactions.PointerInput;
import org.openqa.selenium.interactions.Sequence;
import org.openqa.selenium.remote.RemoteWebDriver;

/** A headless browser in New York's time zone. A test that needs one is skipped unless it and its driver are on the PATH. */
final class Browser implements AutoCloseable {
    enum Make {
        CHROMIUM,
        FIREFOX
    }

    private static final Map<String, String> ENVIRONMENT = Map.of("TZ", Week.ZONE.getId(), "LANG", "en_US.UTF-8");

    final RemoteWebDriver driver;
    final Path downloads;

    Browser(Make make, Path folder) throws IOException {
        downloads = Files.createDirectories(folder.resolve("downloads"));
        driver = make == Make.CHROMIUM ? chromium(folder) : firefox(folder);
    }

    private ChromeDriver chromium(Path folder) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--lang=en-US",
                        "--window-size=1400,1300",
                        "--user-data-dir=" + folder.resolve("profile"));
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        options.setExperimentalOption(
                "prefs",
                Map.of(
                        "download.default_directory",
                        downloads.toString(),
                        "profile.default_content_setting_values.automatic_downloads",
                        1));
        options.setCapability("goog:loggingPrefs", Map.of("browser", "SEVERE"));
        return new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .withEnvironment(ENVIRONMENT)
                        .build(),
                options);
    }

    /** It looks up no name, so it reaches nothing but the page. */
    private FirefoxDriver firefox(Path folder) {
        FirefoxOptions options = new FirefoxOptions()
                .setBinary(onPath("firefox-esr").toPath())
                .addArguments("--headless", "--width=1400", "--height=1300")
                .addPreference("network.dns.disabled", true)
                .addPreference("network.proxy.type", 0)
                .addPreference("browser.download.folderList", 2)
                .addPreference("browser.download.alwaysOpenPanel", false)
                .addPreference("browser.download.dir", downloads.toString());
        Map<String, String> environment = new HashMap<>(ENVIRONMENT);
        environment.put("HOME", folder.toString());
        return new FirefoxDriver(
                new GeckoDriverService.Builder()
                        .usingDriverExecutable(onPath("geckodriver"))
                        .withEnvironment(environment)
                        .build(),
                options);
    }

    private static File onPath(String program) {
        Optional<Path> found = Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst();
        assumeTrue(found.isPresent(), "needs " + program);
        return found.orElseThrow().toFile();
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    /** What a person would see there. */
    String text(String selector) {
        return (String) driver.executeScript(
                "const found = document.querySelector(arguments[0]); return found?.checkVisibility() ? found.innerText : ''",
                selector);
    }

    /** Each card of the page fills when its own answer comes, so one that is there says nothing of the others. */
    static ConditionFactory soon() {
        return await().atMost(Launch.PATIENCE).ignoreExceptions();
    }

    /** As soon as it is there, and not covered. */
    void click(String selector) {
        // The driver does not scroll to an element that lies under the page's sticky header.
        soon().untilAsserted(() -> assertThatNoException().isThrownBy(() -> {
            driver.executeScript("arguments[0].scrollIntoView({block: 'center'})", find(selector));
            find(selector).click();
        }));
    }

    void awaitText(String selector, String... parts) {
        soon().untilAsserted(() -> assertThat(text(selector)).contains(parts));
    }

    List<String> texts(String selector) {
        return ((List<?>) driver.executeScript(
                        "return [...document.querySelectorAll(arguments[0])].map((each) => each.textContent)",
                        selector))
                .stream().map(String::valueOf).toList();
    }

    /** As picking a date does. Which keys type one depends on the browser. */
    void enter(String selector, String value) {
        driver.executeScript(
                "arguments[0].value = arguments[1]; arguments[0].dispatchEvent(new Event('input', {bubbles: true}))",
                find(selector),
                value);
    }

    /** One finger, from the element's middle, by so many pixels. */
    void swipe(String selector, int right, int down) {
        PointerInput finger = new PointerInput(PointerInput.Kind.TOUCH, "finger");
        Sequence touch = new Sequence(finger, 0)
                .addAction(
                        finger.createPointerMove(Duration.ZERO, PointerInput.Origin.fromElement(find(selector)), 0, 0))
                .addAction(finger.createPointerDown(0));
        for (int part = 0; part < 4 && (right != 0 || down != 0); part++) {
            touch.addAction(finger.createPointerMove(
                    Duration.ofMillis(80), PointerInput.Origin.pointer(), right / 4, down / 4));
        }
        driver.perform(List.of(touch.addAction(finger.createPointerUp(0))));
    }

    /** Chromium's errors in scripts, and breaches of the content security policy. */
    List<String> errors() {
        return driver.manage().logs().get("browser").getAll().stream()
                .map(Object::toString)
                .toList();
    }

    @Override
    public void close() {
        driver.quit();
    }
}
