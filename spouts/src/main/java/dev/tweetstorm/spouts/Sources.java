package dev.tweetstorm.spouts;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UsageException;
import dev.tweetstorm.tweets.read.TweetFile;
import java.io.Serializable;
import java.util.List;

/** The sources that a user has named, and the settings with which to read them. */
public record Sources(List<String> names, Settings settings) implements Serializable {
    public Sources {
        names = List.copyOf(names);
    }

    /** Fails at once on a source that is missing or cannot be read. */
    public void check() {
        TweetFile.expand(names).forEach(file -> file.check(settings.readOptions()));
    }

    /** A file is on one machine, and a worker that starts again would read it again from its start. */
    public void checkForCluster() {
        throw new UsageException("a cluster cannot read the file " + names.get(0) + "; use tweetstorm run");
    }

    List<Source> open() {
        return List.of(new FileSource(TweetFile.expand(names), settings.readOptions()));
    }
}
