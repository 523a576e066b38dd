package dev.tweetstorm.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.math.NumberUtils;

/** Prints what each process holds, to show what piles up. */
final class Usage {
    private Usage() {}

    static void print(String name, ProcessHandle process) throws Exception {
        Path own = Path.of("/proc", Long.toString(process.pid()));
        Process histogram = new ProcessBuilder(
                        Daemon.JAVA.replaceFirst("java$", "jcmd"), Long.toString(process.pid()), "GC.class_histogram")
                .start();
        String live = new String(histogram.getInputStream().readAllBytes(), UTF_8)
                .strip()
                .replaceFirst("(?s).*\\s", "");
        System.out.printf(
                "USAGE %s %d: %d MiB live, %d threads, %d files, up for %d s%n",
                name,
                process.pid(),
                NumberUtils.toLong(live) >> 20,
                own.resolve("task").toFile().list().length,
                own.resolve("fd").toFile().list().length,
                Duration.between(process.info().startInstant().orElseThrow(), Instant.now())
                        .toSeconds());
    }
}
