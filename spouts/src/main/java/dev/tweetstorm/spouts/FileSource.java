package dev.tweetstorm.spouts;

import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetFile;
import java.util.List;

/** Reads files, or standard input, one after the other. */
record FileSource(List<TweetFile> files, ReadOptions options) implements Source {
    @Override
    public void read(Intake intake) {
        for (TweetFile file : files) {
            file.read(options, intake::notice, intake::admitOrCancel);
        }
    }
}
