package dev.tweetstorm.cli.rows;

/** Prints results, which it is given as whole lines of JSON. */
public interface Rows extends AutoCloseable {
    void add(byte[] jsonLines);

    /** Prints what was held back. */
    default void finish() {}

    @Override
    default void close() {}
}
