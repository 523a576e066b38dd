package dev.tweetstorm.tweets.read;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.UserException;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A file of tweets, or standard input, that is read from start to end. */
public final class TweetFile {
    public static final String STANDARD_INPUT = "-";

    private final String name;

    private TweetFile(String name) {
        this.name = name;
    }

    /** The files that the arguments name. A folder stands for the files in and below it, in the order of their paths. */
    public static List<TweetFile> expand(List<String> arguments) {
        List<TweetFile> files = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.equals(STANDARD_INPUT)) {
                files.add(new TweetFile(argument));
                continue;
            }
            Path root = Path.of(argument).toAbsolutePath().normalize();
            try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                List<Path> found = paths.filter(path -> !Files.isDirectory(path) && !isHidden(root.relativize(path)))
                        .sorted()
                        .toList();
                if (found.isEmpty()) {
                    throw new UserException("folder " + argument + " holds no files");
                }
                found.forEach(path -> files.add(new TweetFile(path.toString())));
            } catch (IOException e) {
                throw UserException.cannot("read " + argument, e);
            } catch (UncheckedIOException e) {
                throw UserException.cannot("read " + argument, requireNonNull(e.getCause()));
            }
        }
        return files;
    }

    /** Names such as .DS_Store, and the _SUCCESS that Spark and Hadoop leave. */
    private static boolean isHidden(Path relative) {
        return StreamSupport.stream(relative.spliterator(), false)
                .map(Path::toString)
                .anyMatch(part -> part.startsWith(".") || part.equals("_SUCCESS"));
    }

    /** Its absolute path, or {@code -}. */
    public String name() {
        return name;
    }

    /** A regular file's size and time of last change. */
    public String stamp() {
        File file = new File(name);
        return file.length() + "@" + file.lastModified();
    }

    /** Whether it can be read more than once, unlike a pipe. */
    public boolean isRegular() {
        return !name.equals(STANDARD_INPUT) && Files.isRegularFile(Path.of(name));
    }

    /**
     * Passes on every chunk.
     *
     * @throws UserException if it cannot be read to its end, nothing in it can be read, or too much of it is rejected
     */
    public void read(ReadOptions options, Consumer<String> notices, Consumer<Chunk> out) {
        FiniteWatch watch = new FiniteWatch(name, options, out);
        try (InputStream in = name.equals(STANDARD_INPUT)
                ? System.in
                : isRegular() ? Files.newInputStream(Path.of(name)) : new FileInputStream(name)) {
            new TweetReader(new ChunkBuilder(name, InstantSource.system(), watch), options, notices)
                    .readFile(in, !isRegular());
        } catch (IOException e) {
            throw UserException.cannot("read " + name, e);
        }
        watch.end(notices);
    }

    /** Reads as far as the first tweet, so that a wrong file fails before anything slow has been started. */
    public void check(ReadOptions options) {
        try {
            if (isRegular()) {
                read(options, notice -> {}, chunk -> {
                    if (chunk.records() > chunk.rejected().size()) {
                        throw new CancellationException();
                    }
                });
            }
        } catch (CancellationException readable) {
            // The run reports whatever else is in it.
        }
    }
}
