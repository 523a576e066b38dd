package dev.tweetstorm.config;

import dev.tweetstorm.search.Searchable;
import java.util.List;

/** Gives posts the labels of one {@link Annotation}. One thread at a time may call it. */
public interface Annotator extends AutoCloseable {
    /** Returns a label for each post. The posts have no sentiment or topics yet. */
    List<String> label(List<? extends Searchable> posts);

    @Override
    default void close() {}
}
