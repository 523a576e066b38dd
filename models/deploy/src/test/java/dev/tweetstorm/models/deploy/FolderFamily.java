package dev.tweetstorm.models.deploy;

import dev.tweetstorm.models.BrittleModel;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.tweets.ModelSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Models that are folders, in which {@code parts/name} names the model. They throw at the word "poison". */
public final class FolderFamily implements ModelFamily {
    static final List<String> OPEN = new CopyOnWriteArrayList<>();

    /** A model of this name can be checked by a command, and fails to load in a worker. */
    static final String UNLINKED = "unlinked";

    static String write(Path parent, String name) throws IOException {
        Files.writeString(
                Files.createDirectories(parent.resolve(name + "/parts")).resolve("name"), name);
        return parent.resolve(name).toString();
    }

    @Override
    public boolean owns(Path path) {
        return Files.exists(path.resolve("parts/name"));
    }

    @Override
    public Model open(ModelSpec spec, Path folder) throws IOException {
        String name = Files.readString(folder.resolve("parts/name"));
        if (name.equals(UNLINKED) && spec.memory() > 0) {
            throw new UnsatisfiedLinkError("no native library");
        }
        OPEN.add(name);
        return new BrittleModel() {
            @Override
            public String id() {
                return name + "@0";
            }

            @Override
            public List<String> engines() {
                return List.of("scalar");
            }

            @Override
            public void close() {
                OPEN.remove(name);
            }
        };
    }
}
