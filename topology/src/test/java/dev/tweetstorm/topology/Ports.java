package dev.tweetstorm.topology;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/** Ports for servers that bind them only seconds later. They lie below those that the system hands out, so nothing else takes them meanwhile. */
public final class Ports {
    /** Holding a port's UDP twin keeps this JVM, and the tests in any other, from choosing it again. */
    private static final List<DatagramSocket> RESERVED = new ArrayList<>();

    private Ports() {}

    public static synchronized int free() {
        for (int tries = 0; tries < 1_000; tries++) {
            int port = ThreadLocalRandom.current().nextInt(20_010, 32_000);
            try (ServerSocket unused = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                RESERVED.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
                return port;
            } catch (IOException taken) {
                // Another is tried.
            }
        }
        throw new IllegalStateException("no port is free");
    }
}
