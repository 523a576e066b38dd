package dev.tweetstorm.spouts.kafka;

import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.tweets.read.TweetReader;
import java.util.Arrays;

/** Takes the JSON out of a message that a Schema Registry's serializer has written: a zero, and the schema's id in four bytes, come first. */
final class Framing {
    private static final int HEAD = 5;

    void read(long offset, byte[] message, TweetReader reader, Intake intake) {
        reader.readMessage(
                offset,
                message.length > HEAD && message[0] == 0 ? Arrays.copyOfRange(message, HEAD, message.length) : message);
    }
}
