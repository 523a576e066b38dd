package dev.tweetstorm.faults;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.IOUtils;

/** The Prometheus endpoints of the cluster's two workers. */
record Scrape(List<String> addresses) {
    /** Finds two free ports in a row, below those that the system hands out. */
    static Scrape onFreePorts() {
        for (int port = 19_400; ; port += 2) {
            try (ServerSocket first = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
                    ServerSocket second = new ServerSocket(port + 1, 1, InetAddress.getLoopbackAddress())) {
                return new Scrape(List.of("127.0.0.1:" + port, "127.0.0.1:" + (port + 1)));
            } catch (IOException taken) {
                assertThat(port).isLessThan(20_000);
            }
        }
    }

    List<String> flags() {
        return List.of("--set", "metrics.prometheus=" + addresses.get(0));
    }

    /** The values of a metric in both workers, in the series whose labels hold all of these. */
    List<Double> values(String metric, String... labels) throws IOException {
        List<Double> values = new ArrayList<>();
        for (String address : addresses) {
            IOUtils.toString(URI.create("http://" + address + "/metrics"), UTF_8)
                    .lines()
                    .filter(line -> line.startsWith("tweetstorm_" + metric + "{")
                            && Arrays.stream(labels).allMatch(line::contains))
                    .forEach(line -> values.add(Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
        }
        assertThat(values).as(metric).isNotEmpty();
        return values;
    }

    double sum(String metric, String... labels) throws IOException {
        return values(metric, labels).stream().mapToDouble(each -> each).sum();
    }
}
