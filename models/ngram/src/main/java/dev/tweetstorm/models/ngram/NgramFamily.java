package dev.tweetstorm.models.ngram;

import dev.tweetstorm.models.ModelFamily;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;

/** Opens n-gram models. */
public final class NgramFamily implements ModelFamily {
    private static final long LARGE = 256 << 20;

    @Override
    public boolean owns(String head) {
        return head.contains("\"format\":\"" + NgramFile.FORMAT + "\"");
    }

    @Override
    public NgramModel open(String origin, Path path, long memory) throws IOException {
        // A channel would be closed for every thread when one of them is interrupted. This is closed when the model is
        // collected.
        RandomAccessFile file = new RandomAccessFile(path.toFile(), "r");
        try {
            if (file.length() > LARGE) {
                // Models that were swapped out may still hold removed files of this size open, and their heap is too
                // little to prompt this.
                System.gc();
            }
            return new NgramModel(NgramFile.read(origin, file), file, memory);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }
}
