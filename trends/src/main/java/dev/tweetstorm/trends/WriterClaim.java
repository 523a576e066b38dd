package dev.tweetstorm.trends;

import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.WriterState;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;

/**
 * The name under which a local run stores, which no two runs may share: the topology's, or that with the lowest free number. A run whose
 * trends are behind leaves its file, by which the next knows that the name is its own to take over.
 */
public record WriterClaim(String name, Path file, FileChannel lock) {
    public static WriterClaim take(Store store, Settings settings) throws IOException {
        List<WriterState> writers = new ArrayList<>();
        unlessTheTrendsFail(() -> writers.addAll(store.trendWriters()));
        Path folder = DataFolder.open(settings.get(Keys.DATA_DIR), DataFolder.Part.COUNTERS);
        for (int number = 1; ; number++) {
            String name = settings.writerName() + (number == 1 ? "" : "-" + number);
            boolean alive = writers.stream()
                    .anyMatch(each -> each.writer().equals(name)
                            && each.corpus().equals(settings.get(Keys.CORPUS))
                            && each.seemsAliveAt(System.currentTimeMillis()));
            if (Files.exists(folder.resolve(name)) || !alive) {
                FileChannel lock =
                        FileChannel.open(folder.resolve(name), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                if (lock.tryLock() != null) {
                    if (settings.get(Keys.FILTER) != Keys.Filter.OFF) {
                        unlessTheTrendsFail(() -> announce(new Series(store, settings), name, Topic.all(settings)));
                    }
                    return new WriterClaim(name, folder.resolve(name), lock);
                }
                lock.close();
            }
        }
    }

    private static void unlessTheTrendsFail(IORunnable step) {
        try {
            step.run();
        } catch (IOException | RuntimeException e) {
            // Their bolt meets the same fault, and tells of it.
        }
    }

    /** Marks the writer as running before it stores anything, so that the next of its name looks for all of that. */
    private static void announce(Series series, String name, List<Topic> topics) throws IOException {
        long now = System.currentTimeMillis();
        WriterState last = series.sums().writers().stream()
                .filter(each -> each.writer().equals(name))
                .findFirst()
                .orElse(new WriterState(
                        "", 0, name, 0, false, now, now, Long.MAX_VALUE, Long.MIN_VALUE, 0, topics, ""));
        series.sums()
                .save(new WriterState(
                        series.corpus(),
                        series.seconds(),
                        name,
                        last.epoch(),
                        true,
                        now,
                        last.running() ? last.settledBefore() : now,
                        last.earliest(),
                        last.latest(),
                        last.rows(),
                        topics,
                        last.coverage()));
    }

    public void release() {
        FileUtils.deleteQuietly(file.toFile());
        IOUtils.closeQuietly(lock);
    }
}
