package dev.tweetstorm.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.client.StatementException;
import dev.tweetstorm.topology.Ports;
import java.io.IOException;
import java.io.StringReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What other users and other sites get from a run at its defaults: nothing. */
class PrivacyIT {
    private static final String SECRET = "xyzzyplugh";
    private static final String QUERY =
            "GET /query/service?statement=SELECT%20VALUE%20text%20FROM%20TweetSentimentAnalysis.Tweets; HTTP/1.1\r\nConnection: close\r\n";

    @TempDir
    static Path folder;

    private static Path data;
    private static Launch run;
    private static ProcessHandle server;
    private static AsterixClient client;
    private static int dashboard;

    @BeforeAll
    static void start() throws Exception {
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        data = Files.createDirectory(folder.resolve("data"));
        run = Launch.start(
                        folder,
                        Launch.QUICK,
                        "run",
                        "-",
                        "--dashboard",
                        "--set",
                        "dashboard.address=127.0.0.1:0",
                        "--data-dir",
                        "data")
                .type("{\"text\":\"" + SECRET + " good\"}\n{\"text\":\"bad\",\"date\":\"" + SECRET + "\"}\n");
        dashboard = URI.create(run.awaitAddress()).getPort();
        JsonNode status = Launch.ok(folder, "db", "status", "--json", "--data-dir", "data")
                .json()
                .get(0);
        server = ProcessHandle.of(status.get("pid").asLong()).orElseThrow();
        client = new AsterixClient(status.get("url").asText());
        awaitStored(1);
        // The feed starts with the second write.
        run.type("{\"text\":\"one more\"}\n");
        awaitStored(2);
    }

    @AfterAll
    static void stop() throws Exception {
        run.process().destroy();
        run.end();
    }

    private static List<JsonNode> query(String sql) throws IOException {
        return client.list("USE TweetSentimentAnalysis; " + sql + ";");
    }

    private static void awaitStored(long count) {
        await().atMost(Launch.PATIENCE)
                .until(() -> query("SELECT VALUE count(*) FROM Tweets").get(0).asLong() >= count);
    }

    private static int apiPort() {
        return URI.create(client.url()).getPort();
    }

    private static int feedPort() throws IOException {
        return URI.create("feed://"
                        + query(
                                        "SELECT VALUE c.`Value` FROM Metadata.`Feed` f, f.AdapterConfiguration c WHERE c.Name = 'sockets' AND f.FeedName = 'TweetstormBinaryFeed'")
                                .get(0)
                                .asText())
                .getPort();
    }

    private static String record(String id) {
        String time = "\"2024-01-01T00:00:00.000Z\"";
        return "{\"id\":\"" + id + "\",\"window\":\"\",\"corpus\":\"\",\"model\":\"\",\"storedAt\":" + time
                + ",\"arrivedAt\":" + time + ",\"earliest\":" + time + ",\"latest\":" + time + ",\"tweets\":[]}";
    }

    private static String asOwner(int port, String request) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(request.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    private static String asStranger(String script, Object... arguments) throws Exception {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can act as another user");
        List<String> bash =
                List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "bash", "-c", script, "bash");
        return Launch.start(
                        bash,
                        folder,
                        Map.of(),
                        Stream.of(arguments).map(Object::toString).toArray(String[]::new))
                .end()
                .out();
    }

    private static String answerToStranger(int port, String request) throws Exception {
        return asStranger(
                "exec 3<>/dev/tcp/127.0.0.1/$1 || echo closed; printf %b \"$2\" >&3; timeout 10 cat -v <&3; [ $? != 124 ] || echo kept open",
                port, request);
    }

    @Test
    void anotherUserGetsNothingFromAnyPort() throws Exception {
        List<Integer> ports = Listeners.ports(server, run.process().toHandle());
        assertThat(ports)
                .as("the server's 16, its feed, ZooKeeper and the dashboard")
                .hasSize(19)
                .contains(feedPort());
        for (int port : ports) {
            if (port != dashboard) {
                for (String request :
                        List.of(QUERY + "Host: localhost\r\n\r\n", "JRMI\\x00\\x02K", "srvr", record("stranger"))) {
                    assertThat(answerToStranger(port, request))
                            .as("port %d", port)
                            .isEmpty();
                }
            }
        }
        assertThat(answerToStranger(
                        dashboard, "GET /api/catalog HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                .contains(" 403 ")
                .doesNotContain("corpora");

        // This sender may be gone by the time that it is accepted.
        asStranger("printf %s \"$2\" >/dev/tcp/127.0.0.1/$1", feedPort(), record("stranger"));
        run.type("{\"text\":\"still running\"}\n");
        awaitStored(3);
        assertThat(query("SELECT VALUE b FROM TweetBatches b WHERE b.id = 'stranger'"))
                .isEmpty();
        assertThat(run.err()).content().doesNotContain("feed failed");
    }

    @Test
    void anotherUserReadsNoFile() throws Exception {
        assertThat(asStranger("ls -d \"$1\"; find \"$1\" -type f -readable", data))
                .isEqualTo(data + "\n");
        assertThat(asStranger("find /tmp/ -maxdepth 6 -name stormcode.ser -readable -newer \"$1\"", run.out()))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Host: localhost\r\nOrigin: https://page.example",
                "Host: localhost\r\nOrigin: null",
                "Host: localhost:1\r\nOrigin: http://localhost:2",
                "Host: page.example",
                "Host: 127.0.0.1.page.example",
                "Host: 192.0.2.1",
                "Host: localhost\r\nSec-Fetch-Site: cross-site"
            })
    void anotherSiteIsRefused(String headers) throws Exception {
        Properties configured = new Properties();
        configured.load(new StringReader(Files.readString(data.resolve("asterixdb/asterixdb.conf"))));
        for (String key :
                List.of("api.port", "web.port", "web.queryinterface.port", "console.listen.port", "nc.api.port")) {
            assertThat(asOwner(Integer.parseInt(configured.getProperty(key)), QUERY + headers + "\r\n\r\n"))
                    .startsWith("HTTP/1.1 403")
                    .doesNotContain(SECRET, "llow-");
        }
        assertThat(asOwner(dashboard, "GET /api/catalog HTTP/1.1\r\nConnection: close\r\n" + headers + "\r\n\r\n"))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void aPageCannotPostARecordToTheFeed() throws Exception {
        try (Socket browser = new Socket(InetAddress.getLoopbackAddress(), feedPort())) {
            browser.getOutputStream()
                    .write(("POST / HTTP/1.1\r\nHost: localhost\r\nOrigin: https://page.example\r\n\r\n"
                                    + record("page"))
                            .getBytes(UTF_8));
            browser.shutdownOutput();
            browser.getInputStream().readAllBytes();
        }
        await().during(Duration.ofSeconds(2)).atMost(Launch.PATIENCE).until(() -> query(
                        "SELECT VALUE b FROM TweetBatches b WHERE b.id = 'page'")
                .isEmpty());
    }

    @Test
    void theOwnersProgramsAndFeedsWork() throws Exception {
        assertThat(asOwner(apiPort(), QUERY + "Host: localhost:1\r\nOrigin: http://localhost:1\r\n\r\n"))
                .contains(SECRET);
        assertThat(asOwner(dashboard, "GET /api/catalog HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"))
                .contains("corpora");

        int port = Ports.free();
        query(
                "CREATE TYPE Mine AS {id: bigint}; CREATE DATASET Mine(Mine) PRIMARY KEY id; CREATE FEED Mine WITH {'adapter-name': 'socket_adapter', 'address-type': 'IP',"
                        + " 'sockets': '127.0.0.1:" + port
                        + "', 'type-name': 'Mine', 'format': 'json'}; CONNECT FEED Mine TO DATASET Mine; START FEED Mine");
        try (Socket busy = new Socket(InetAddress.getLoopbackAddress(), port);
                Socket hasty = new Socket(InetAddress.getLoopbackAddress(), port)) {
            hasty.getOutputStream()
                    .write(("{\"id\": " + SECRET + "} {\"id\": \"" + SECRET + "\"} {\"id\": 1}").getBytes(UTF_8));
        }
        await().atMost(Launch.PATIENCE)
                .until(() -> query("SELECT VALUE m FROM Mine m").size() == 1);
        query("STOP FEED Mine");
        assertNoLogHoldsAPost();
    }

    @Test
    void failedStatementsLeaveNoTextInTheLogs() throws Exception {
        for (String sql : List.of(
                "UPSERT INTO TweetBatches {'id': $p}",
                "UPSERT INTO TweetBatches (SELECT VALUE x FROM parse_json($p) x)",
                "SELECT " + SECRET + " FROM",
                "SELECT VALUE regexp_contains(t.text, '(' || t.text) FROM Tweets t",
                "SELECT VALUE " + SECRET + "(1)")) {
            assertThatThrownBy(() -> client.run(
                            AsterixClient.Statement.of(
                                    "USE TweetSentimentAnalysis; " + sql + ";",
                                    Map.of("p", "[{\"id\":[\"" + SECRET + "\"]}]")),
                            Launch.PATIENCE,
                            row -> {}))
                    .isInstanceOf(StatementException.class);
        }
        asOwner(apiPort(), QUERY.replace("text", "'" + SECRET + "'") + "Host: localhost\r\n\r\n");
        assertThat(query("SELECT VALUE d.message FROM DeadLetters d").toString())
                .contains("cannot read the date", SECRET);
        assertThat(data.resolve("logs/run.log")).content().contains("Reading -");
        assertThat(data.resolve("asterixdb/logs/nc-nc1.log")).content().contains("PatternSyntaxException");
        assertNoLogHoldsAPost();
    }

    private static void assertNoLogHoldsAPost() {
        assertThat(FileUtils.listFiles(data.toFile(), new String[] {"log"}, true))
                .hasSizeGreaterThan(5)
                .allSatisfy(log ->
                        assertThat(log).content(ISO_8859_1).as(log.toString()).doesNotContain(SECRET));
    }

    @Test
    void aSharedDashboardNeedsItsToken() throws Exception {
        Launch shared = Launch.start(
                folder,
                Launch.QUICK,
                "dashboard",
                "--data-dir",
                "data",
                "--set",
                "dashboard.address=127.0.0.1:0",
                "--set",
                "dashboard.hosts=moods.example");
        try {
            URI url = URI.create(shared.awaitAddress());
            String request = "GET %sapi/catalog HTTP/1.1\r\nHost: moods.example\r\nConnection: close\r\n\r\n";
            assertThat(answerToStranger(url.getPort(), request.formatted(url.getPath())))
                    .contains("corpora");
            assertThat(answerToStranger(url.getPort(), request.formatted("/"))).contains(" 403 ", "with its token");
        } finally {
            shared.process().destroy();
        }
    }

    @Test
    void doctorGivesTheSettingForAServerThatLogsStatements() throws Exception {
        assertThat(Launch.ok(folder, "doctor", "--asterixdb", client.url()).out())
                .contains("at log.level WARN", "log.level=ERROR");
    }
}
