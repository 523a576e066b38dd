package dev.tweetstorm.tweets.read.files;

import static java.util.Objects.requireNonNull;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.DetectedFormat;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.Role;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A file of tweets, or standard input, that is read from start to end. {@code name} is its absolute path, or {@code -}. */
public record TweetFile(String name) {
    public static final String STANDARD_INPUT = "-";

    /** This says how many records' dates are checked beforehand. A later post whose time cannot be read is only rejected. */
    private static final int CHECKED_DATES = 200_000;

    private static final int MOST_REPORTED = 5;

    /** Returns the files that the arguments name. A folder stands for the files in and below it, in the order of their paths. */
    public static List<TweetFile> expand(List<String> arguments) {
        List<TweetFile> files = new ArrayList<>();
        for (String argument : arguments) {
            if (argument.equals(STANDARD_INPUT)) {
                files.add(new TweetFile(argument));
                continue;
            }
            Path root = Path.of(argument).toAbsolutePath().normalize();
            try (Stream<Path> paths = Files.walk(root, FileVisitOption.FOLLOW_LINKS)) {
                boolean isAccount = Stream.of("data/account.js", "data/tweets.js", "data/tweet.js", "outbox.json")
                        .anyMatch(sign -> Files.exists(root.resolve(sign)));
                List<Path> found = paths.filter(path -> !Files.isDirectory(path)
                                && !ArchiveEntries.isHidden(
                                        root.relativize(path).toString())
                                && (!isAccount || ArchiveEntries.mayHoldPosts(path.toString())))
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

    /** Returns a regular file's size and time of last change. */
    public String stamp() {
        File file = new File(name);
        return file.length() + "@" + file.lastModified();
    }

    /** Returns whether it can be read more than once, unlike a pipe. */
    public boolean isRegular() {
        return !name.equals(STANDARD_INPUT) && Files.isRegularFile(Path.of(name));
    }

    /**
     * Passes on every chunk, and returns the detected format, which for a pipe it also reports at the first chunk.
     *
     * @throws UserException if it cannot be read to its end, nothing in it can be read, or too much of it is rejected
     */
    public DetectedFormat read(ReadOptions options, Consumer<String> notices, Consumer<Chunk> out) {
        DetectedFormat detected = new DetectedFormat();
        AtomicBoolean isReported = new AtomicBoolean(isRegular());
        read(options, notices, detected, chunk -> {
            if (!detected.format().isEmpty() && !isReported.getAndSet(true)) {
                notices.accept("Reading " + name + " as " + detected.describe());
                if (detected.needsFlag()) {
                    requireDates(detected, options);
                }
            }
            out.accept(chunk);
        });
        if (!isRegular() && !detected.format().isEmpty()) {
            requireSeen(detected.unseen(options));
        }
        return detected;
    }

    private void read(ReadOptions options, Consumer<String> notices, DetectedFormat detected, Consumer<Chunk> out) {
        FiniteSourceGuard watch = new FiniteSourceGuard(name, options, out);
        try (InputStream in = name.equals(STANDARD_INPUT)
                ? System.in
                : isRegular() ? Files.newInputStream(Path.of(name)) : new FileInputStream(name)) {
            new Unpacker(options, notices, watch, detected).read(name, in, isRegular() ? Path.of(name) : null);
        } catch (IOException e) {
            throw UserException.cannot("read " + name, e);
        } catch (UncheckedIOException e) {
            throw UserException.cannot("read " + name, requireNonNull(e.getCause()));
        }
        watch.end(notices);
    }

    private static void requireSeen(Collection<String> unseen) {
        if (!unseen.isEmpty()) {
            throw new UsageException("no post has the field '"
                    + unseen.iterator().next() + "'; tweetstorm inspect lists the fields of a file");
        }
    }

    private void requireDates(DetectedFormat detected, ReadOptions options) {
        detected.dateProblem(name).filter(why -> options.times().required()).ifPresent(why -> {
            throw new UserException(why);
        });
    }

    /** Reads the start of each file and reports its format, so that a wrong file fails before anything slow has started. Returns the roles that it has found. */
    public static Set<Role> check(List<TweetFile> files, ReadOptions options, Consumer<String> notices) {
        Set<String> reported = new HashSet<>();
        Set<Role> roles = EnumSet.noneOf(Role.class);
        List<String> unseen = new ArrayList<>(options.named());
        for (TweetFile file : files.stream().filter(TweetFile::isRegular).toList()) {
            DetectedFormat detected = file.check(options, unseen);
            unseen.retainAll(detected.unseen(options));
            roles.addAll(detected.fields().keySet());
            if (!detected.format().isEmpty()
                    && reported.size() < MOST_REPORTED
                    && reported.add(detected.format() + detected.fields())) {
                notices.accept("Reading " + Path.of(file.name).getFileName() + " as " + detected.describe());
            }
            detected.dateProblem(file.name)
                    .filter(why -> detected.fields().get(Role.DATE) == null)
                    .ifPresent(notices);
        }
        if (!reported.isEmpty() && files.stream().allMatch(TweetFile::isRegular)) {
            requireSeen(unseen);
        }
        return roles;
    }

    /** @param wanted field names; it reads on until it has seen them all */
    private DetectedFormat check(ReadOptions options, List<String> wanted) {
        DetectedFormat detected = new DetectedFormat();
        AtomicLong records = new AtomicLong();
        try {
            read(options, notice -> {}, detected, chunk -> {
                boolean readsOn = options.times().required()
                        && detected.hasDates()
                        && records.addAndGet(chunk.records()) < CHECKED_DATES;
                if (chunk.records() > chunk.rejected().size()
                        && !readsOn
                        && Collections.disjoint(wanted, detected.unseen(options))) {
                    throw new CancellationException();
                }
            });
        } catch (CancellationException readable) {
            // The run reports whatever else is in it.
        } catch (UserException e) {
            requireDates(detected, options);
            if (records.get() == 0 || detected.format().isEmpty()) {
                throw e;
            }
        }
        requireDates(detected, options);
        return detected;
    }
}
