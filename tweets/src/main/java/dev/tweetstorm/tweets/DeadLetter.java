package dev.tweetstorm.tweets;

import java.util.Locale;

/**
 * A record that could not be read or stored.
 *
 * @param position its line number or offset
 * @param item tells apart records at one position, such as the tweets of a batch
 * @param header that of the table in which the record is a row, or empty
 * @param raw the record, or its start when {@code cut}
 */
public record DeadLetter(
        String source, long position, int item, Cause cause, String message, String header, String raw, boolean cut) {
    /** Why a record was rejected. The codes are stored, and never change. */
    public enum Cause {
        MALFORMED,
        NO_TEXT,
        TOO_LARGE,
        TOO_DEEP,
        NOT_UTF8,
        AMBIGUOUS,
        REFUSED;

        public String code() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public DeadLetter {
        message = Utf8.wellFormed(message);
    }

    /** Its key in storage. */
    public String id(String corpus) {
        return new Digest()
                .add(corpus)
                .add(source)
                .add(position)
                .add(item)
                .add(raw)
                .finish();
    }

    /** One line for a person: where, why and the cause's code. */
    public String describe() {
        return source + ":" + position + ": " + message + " [" + cause.code() + "]";
    }

    long footprint() {
        return 128 + 2L * (raw.length() + header.length() + message.length());
    }
}
