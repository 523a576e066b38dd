package dev.tweetstorm.cli;

import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.asterixdb.client.AsterixClient;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.trends.Keeper;
import dev.tweetstorm.trends.TrendCounter;
import dev.tweetstorm.trends.TrendStore;
import dev.tweetstorm.tweets.UserException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/**
 * The name under which a local run keeps its trend sums, which no two runs may share: the topology's, or that with the lowest free
 * number. A run that is killed leaves its file, by which the next knows that the name is its own to take over.
 */
record CounterClaim(String name, Path file, FileChannel lock) {
    static CounterClaim take(Settings settings) {
        String wanted = Keeper.nameOf(settings);
        try (AsterixClient client = new AsterixClient(settings.get(Keys.URL))) {
            Set<String> alive = TrendCounter.all(client, settings.get(Keys.DATAVERSE), false).stream()
                    .filter(each -> each.corpus().equals(settings.get(Keys.CORPUS))
                            && each.seemsAliveAt(System.currentTimeMillis()))
                    .map(TrendCounter::counter)
                    .collect(Collectors.toSet());
            Path folder = DataFolder.open(settings.get(Keys.DATA_DIR), DataFolder.Part.COUNTERS);
            for (int number = 1; ; number++) {
                String name = number == 1 ? wanted : wanted + "-" + number;
                Path file = folder.resolve(name);
                if (Files.exists(file) || !alive.contains(name)) {
                    FileChannel lock = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
                    if (lock.tryLock() != null) {
                        if (settings.get(Keys.FILTER) != Keys.Filter.OFF) {
                            new TrendStore(client, settings).announce(name, Topic.all(settings));
                        }
                        return new CounterClaim(name, file, lock);
                    }
                    lock.close();
                }
            }
        } catch (IOException e) {
            throw UserException.cannot("take a name for the trends' sums", e);
        }
    }

    void release() {
        FileUtils.deleteQuietly(file.toFile());
        IOUtils.closeQuietly(lock);
    }
}
