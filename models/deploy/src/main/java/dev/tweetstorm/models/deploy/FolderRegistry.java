package dev.tweetstorm.models.deploy;

import dev.tweetstorm.access.DataFolder;
import dev.tweetstorm.access.Processes;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.tweets.text.Digest;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.lang3.StringUtils;

/** The registry of a local run: a folder under {@code running} in the data folder, which lasts as long as the run. One to which a model was deployed then moves to {@code deployed}. */
public record FolderRegistry(String folder) implements ModelRegistry, ModelRegistry.Address {

    /** Makes the registry of a run in this process, and clears away those of runs that were killed. */
    public static FolderRegistry create(Path dataFolder, String topology) throws IOException {
        Path running = DataFolder.open(dataFolder, DataFolder.Part.RUNNING);
        all(dataFolder);
        return new FolderRegistry(Files.createTempDirectory(running, topology + "." + Processes.ownStamp() + ".")
                .toString());
    }

    /** Returns the registries of all live runs, and clears away the others. */
    public static List<FolderRegistry> all(Path dataFolder) throws IOException {
        List<FolderRegistry> alive = new ArrayList<>();
        for (Path path : list(DataFolder.Part.RUNNING.in(dataFolder))) {
            if (isAlive(path)) {
                alive.add(new FolderRegistry(path.toString()));
            } else {
                new FolderRegistry(path.toString()).retire();
            }
        }
        return alive;
    }

    /** Returns the registries of the runs of that name that are alive. */
    public static List<FolderRegistry> find(Path dataFolder, String topology) throws IOException {
        return list(DataFolder.Part.RUNNING.in(dataFolder)).stream()
                .filter(path -> path.getFileName().toString().startsWith(topology + ".") && isAlive(path))
                .map(path -> new FolderRegistry(path.toString()))
                .toList();
    }

    /** Opens a model that was deployed to any run of a data folder, if it is still kept. The caller closes it. */
    public static Optional<Model> deployed(Path dataFolder, String id, long memory) throws IOException {
        for (DataFolder.Part part : List.of(DataFolder.Part.RUNNING, DataFolder.Part.DEPLOYED)) {
            for (Path registry : list(part.in(dataFolder))) {
                Optional<Model> model = Deployer.download(new FolderRegistry(registry.toString()), id, memory);
                if (model.isPresent()) {
                    return model;
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isAlive(Path registry) {
        return Processes.isAlive(registry.getFileName().toString().replaceFirst("[^.]+\\.([^.]+)\\..*", "$1"));
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.toList();
        } catch (NoSuchFileException | NotDirectoryException e) {
            return List.of();
        }
    }

    @Override
    public ModelRegistry open(Map<String, Object> stormConfiguration) {
        return this;
    }

    @Override
    public void write(String key, InputStream content) throws IOException {
        Path part = Files.createTempFile(Path.of(folder), ".", ".part");
        try {
            Files.copy(content, part, StandardCopyOption.REPLACE_EXISTING);
            Files.move(part, Path.of(folder, key), StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(part);
        }
    }

    @Override
    public Optional<InputStream> read(String key) throws IOException {
        try {
            return Optional.of(Files.newInputStream(Path.of(folder, key)));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public <T> Optional<T> readFile(String key, IOFunction<Path, T> reader) throws IOException {
        Path file = Path.of(folder, key);
        return Files.exists(file) ? Optional.of(reader.apply(file)) : Optional.empty();
    }

    @Override
    public long version(String key) throws IOException {
        return Arrays.hashCode(Files.readAllBytes(Path.of(folder, key)));
    }

    @Override
    public List<String> keys() throws IOException {
        return list(Path.of(folder)).stream()
                .map(path -> path.getFileName().toString())
                .toList();
    }

    @Override
    public void delete(String key) throws IOException {
        Files.deleteIfExists(Path.of(folder, key));
    }

    /** Returns the registry that keeps deployed models between runs of this name and corpus. */
    public FolderRegistry kept(Lineage lineage) {
        Path own = Path.of(folder);
        String topology = StringUtils.substringBefore(own.getFileName().toString(), ".");
        Path all = DataFolder.open(own.resolve("../..").normalize(), DataFolder.Part.DEPLOYED);
        return new FolderRegistry(
                all.resolve(topology + "." + new Digest().add(lineage.corpus()).finish())
                        .toString());
    }

    /** Discards the models that were deployed to earlier runs on a corpus, which is named as in {@link Lineage}. */
    public static void forgetDeployed(Path dataFolder, String corpus) throws IOException {
        for (Path kept : list(DataFolder.Part.DEPLOYED.in(dataFolder))) {
            if (kept.toString().endsWith("." + new Digest().add(corpus).finish())) {
                new FolderRegistry(kept.toString()).discard();
            }
        }
    }

    public boolean hasDeployment() throws IOException {
        return RegistryJson.read(this, Plan.KEY, Plan.class)
                .filter(plan -> !plan.deployed().isEmpty())
                .isPresent();
    }

    /**
     * Cleans up after a run has ended. If a command changed its plan, the plan is kept for the next run, which also retries any step
     * that fails here.
     */
    public void retire() {
        try {
            Optional<Lineage> lineage = RegistryJson.read(this, Lineage.KEY, Lineage.class);
            if (lineage.isPresent() && keys().contains(Deployer.CHANGED)) {
                kept(lineage.get()).discard();
                if (hasDeployment()) {
                    deleteIf(key -> key.startsWith(Report.PREFIX));
                    Files.move(Path.of(folder), Path.of(kept(lineage.get()).folder), StandardCopyOption.ATOMIC_MOVE);
                }
            }
            discard();
        } catch (IOException e) {
            // The folder stays, and the next run retires it.
        }
    }

    /** Removes the folder. What cannot be removed now is left to the next run. */
    public void discard() {
        FileUtils.deleteQuietly(new File(folder));
    }
}
