package dev.tweetstorm.spouts.live;

import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.access.WorkFolder;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.Checkpoints;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Keeps the positions of a run that has no database, each as a file in the data folder.  */
record FolderCheckpoints(Settings settings) implements Checkpoints {
    private static final JsonMapper JSON = new JsonMapper();

    private Path fileOf(String id) {
        return DataFolder.open(settings.get(Keys.DATA_DIR), DataFolder.Part.POSITIONS)
                .resolve(id + ".json");
    }

    @Override
    public boolean areKept() {
        return true;
    }

    @Override
    public Map<String, Saved> load(Collection<String> ids) {
        Map<String, Saved> found = new HashMap<>();
        for (String id : ids) {
            Path file = fileOf(id);
            if (Files.exists(file)) {
                found.put(
                        id,
                        UserException.tryToGet(
                                "read the position in " + file, () -> JSON.readValue(file.toFile(), Saved.class)));
            }
        }
        return found;
    }

    @Override
    public void save(List<Saved> checkpoints) throws IOException {
        for (Saved each : checkpoints) {
            try (WorkFolder work = new WorkFolder(fileOf(each.id()))) {
                Files.write(work.file(), JSON.writeValueAsBytes(each));
                work.finish();
            }
        }
    }

    @Override
    public void remove(String id) throws IOException {
        Files.deleteIfExists(fileOf(id));
    }
}
