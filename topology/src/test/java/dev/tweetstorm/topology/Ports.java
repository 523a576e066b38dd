package dev.tweetstorm.topology;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** Ports for servers that bind them only seconds later. They lie below those that the system hands out, so nothing else takes them meanwhile. */
public final class Ports {
    /** Holding a port's UDP twin keeps this JVM, and the tests in any other, from choosing it again. */
    private static final List<DatagramSocket> RESERVED = new ArrayList<>();

    private Ports() {}

    public static int free() {
        return freeInARow(1);
    }

    /** The first of them. */
    public static synchronized int freeInARow(int count) {
        for (int tries = 0; tries < 1_000; tries++) {
            int first = ThreadLocalRandom.current().nextInt(20_010, 32_000);
            if (IntStream.range(first, first + count).allMatch(Ports::reserve)) {
                return first;
            }
        }
        throw new IllegalStateException("no port is free");
    }

    private static boolean reserve(int port) {
        try (ServerSocket unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return RESERVED.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
        } catch (IOException taken) {
            return false;
        }
    }
}
