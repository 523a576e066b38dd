package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Where processes listen. */
public final class Listeners {
    private Listeners() {}

    public static void assertLoopbackOnly(ProcessHandle... processes) throws IOException {
        assertThat(addresses(processes)).hasSizeGreaterThan(5).allMatch(address -> address.contains("0100007F:"));
    }

    static List<Integer> ports(ProcessHandle... processes) throws IOException {
        return addresses(processes).stream()
                .map(address -> Integer.valueOf(address.substring(address.indexOf(':') + 1), 16))
                .toList();
    }

    /** As Linux's /proc spells them. */
    private static List<String> addresses(ProcessHandle... processes) throws IOException {
        Set<String> sockets = new HashSet<>();
        for (ProcessHandle process : processes) {
            for (File descriptor : new File("/proc/" + process.pid() + "/fd").listFiles()) {
                try {
                    sockets.add(Files.readSymbolicLink(descriptor.toPath()).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    // It is not listening, then.
                }
            }
        }
        List<String> rows = new ArrayList<>();
        for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
            rows.addAll(Files.exists(table) ? Files.readAllLines(table) : List.of());
        }
        return rows.stream()
                .map(row -> row.strip().split(" +"))
                .filter(row -> row[3].equals("0A") && sockets.contains("socket:[" + row[9] + "]"))
                .map(row -> row[1])
                .toList();
    }
}
