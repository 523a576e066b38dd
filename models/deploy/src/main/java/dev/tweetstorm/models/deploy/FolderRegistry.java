package dev.tweetstorm.models.deploy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tweetstorm.access.DataFolder;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.function.IOFunction;

/** The registry of a local run: a folder under {@code running} in the data folder, which lasts as long as the run. */
public record FolderRegistry(String folder) implements ModelRegistry, ModelRegistry.Address {

    /** Makes the registry of a run in this process, and clears away those of runs that were killed. */
    public static FolderRegistry create(Path dataFolder, String topology) throws IOException {
        Path running = DataFolder.open(dataFolder, DataFolder.Part.RUNNING);
        for (Path other : list(running)) {
            if (!isAlive(other)) {
                new FolderRegistry(other.toString()).discard();
            }
        }
        return new FolderRegistry(
                Files.createTempDirectory(running, topology + "." + stamp(ProcessHandle.current()) + ".")
                        .toString());
    }

    /** The registries of the runs of that name that are alive. */
    public static List<FolderRegistry> find(Path dataFolder, String topology) throws IOException {
        return list(DataFolder.Part.RUNNING.in(dataFolder)).stream()
                .filter(path -> path.getFileName().toString().startsWith(topology + ".") && isAlive(path))
                .map(path -> new FolderRegistry(path.toString()))
                .toList();
    }

    /** Process ids are used again, so the stamp has the start too: in ticks since boot, which no change of the clock moves. */
    private static String stamp(ProcessHandle process) throws IOException {
        String stat = Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat"), ISO_8859_1);
        return process.pid() + "-" + stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[19];
    }

    private static boolean isAlive(Path registry) {
        Matcher name = Pattern.compile("[^.]+\\.((\\d{1,9})-\\d+)\\..*")
                .matcher(registry.getFileName().toString());
        Optional<ProcessHandle> process =
                name.matches() ? ProcessHandle.of(Long.parseLong(name.group(2))) : Optional.empty();
        try {
            return process.isPresent() && stamp(process.get()).equals(name.group(1));
        } catch (IOException endedMeanwhile) {
            return false;
        }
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

    /** Removes the folder. What cannot be removed now is left to the next run. */
    public void discard() {
        FileUtils.deleteQuietly(new File(folder));
    }
}
