package dev.tweetstorm.topology;

import java.util.List;
import java.util.stream.Stream;

/**
 * Where a test's server runs.
 *
 * @param entry the words before a command that make it run there
 */
public record Host(String address, List<String> entry) {
    public static final Host LOOPBACK = new Host("127.0.0.1", List.of());

    public List<String> command(List<String> words) {
        return Stream.concat(entry.stream(), words.stream()).toList();
    }
}
