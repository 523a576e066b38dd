package dev.tweetstorm.cli;

import static org.awaitility.Awaitility.await;

import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.asterixdb.intake.Protocol;
import dev.tweetstorm.asterixdb.server.Loopback;
import dev.tweetstorm.topology.TestKafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.mindrot.jbcrypt.BCrypt;

/** A user's own AsterixDB, as in the thesis: a cluster controller and two node controllers, each a process on loopback. */
final class TwoNodes implements AutoCloseable {
    static final String PASSWORD = "open sesame";

    private static final List<String> QUICK = List.of("-XX:TieredStopAtLevel=1");

    final String url;
    final String nodeUrl;
    final AsterixClient client;
    final List<Process> processes = new ArrayList<>();
    private final Path folder;

    private final boolean withIntake;

    TwoNodes(Path folder, boolean withIntake) throws IOException {
        this.withIntake = withIntake;
        this.folder = Files.createDirectories(folder);
        Object[] ports = new Object[9];
        for (int i = 0; i < ports.length; i++) {
            ports[i] = TestKafka.freePort();
        }
        Files.writeString(folder.resolve("credentials"), "admin:" + BCrypt.hashpw(PASSWORD, BCrypt.gensalt(4)));
        Files.writeString(folder.resolve("cc.conf"), """
                [cc]
                address=127.0.0.1
                api.port=%d
                cluster.listen.port=%d
                client.listen.port=%d
                console.listen.port=%d
                web.port=%d
                active.port=%d
                web.queryinterface.port=%d
                [nc]
                address=127.0.0.1
                cluster.address=127.0.0.1
                cluster.port=%2$d
                ncservice.port=-1
                credential.file=credentials
                [nc/one]
                nc.api.port=%d
                iodevices=one
                txn.log.dir=one-log
                [nc/two]
                nc.api.port=%d
                iodevices=two
                txn.log.dir=two-log
                [common]
                default.dir=.
                log.dir=logs
                log.level=WARN
                """.formatted(ports));
        url = "http://127.0.0.1:" + ports[0];
        nodeUrl = "http://127.0.0.1:" + ports[7];
        client = new AsterixClient(url);
        start("cc.CCDriver", "CCApplication", QUICK);
        start("nc.NCDriver", "NCApplication", List.of("--add-modules=jdk.incubator.vector"), "-node-id", "one");
        start("nc.NCDriver", "NCApplication", QUICK, "-node-id", "two");
        await().atMost(Launch.PATIENCE).pollInterval(Duration.ofSeconds(1)).until(client::isReady);
    }

    private void start(String driver, String application, List<String> options, String... more) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-Djava.net.preferIPv4Stack=true"));
        Stream.of(
                        "java.base/java.net",
                        "java.base/java.lang",
                        "java.base/java.nio",
                        "java.base/java.util",
                        "java.base/java.io",
                        "java.management/sun.management",
                        "jdk.management/com.sun.management.internal")
                .forEach(open -> command.add("--add-opens=" + open + "=ALL-UNNAMED"));
        command.addAll(options);
        command.addAll(List.of(
                "-cp",
                home(Confined.class) + ":" + home(Loopback.class) + ":" + System.getProperty("tweetstorm.asterixdb")
                        + "/*" + (withIntake ? ":" + home(Protocol.class) : ""),
                Confined.class.getName(),
                "org.apache.hyracks.control." + driver,
                "-app-class",
                "org.apache.asterix.hyracks.bootstrap." + application,
                "-config-file",
                "cc.conf"));
        command.addAll(List.of(more));
        processes.add(new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(processes.size() + ".log").toFile())
                .start());
    }

    private static String home(Class<?> type) {
        return type.getProtectionDomain().getCodeSource().getLocation().getPath();
    }

    /** Runs a controller on loopback, until the test's JVM ends. */
    static final class Confined {
        public static void main(String[] arguments) throws Exception {
            Loopback.confine();
            CompletableFuture<?> unused = ProcessHandle.current()
                    .parent()
                    .orElseThrow()
                    .onExit()
                    .thenRun(() -> Runtime.getRuntime().halt(0));
            Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, (Object)
                    Arrays.copyOfRange(arguments, 1, arguments.length));
        }
    }

    @Override
    public void close() {
        client.close();
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }
}
