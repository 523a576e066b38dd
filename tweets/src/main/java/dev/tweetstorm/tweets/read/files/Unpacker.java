package dev.tweetstorm.tweets.read.files;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.read.Account;
import dev.tweetstorm.tweets.read.DetectedFormat;
import dev.tweetstorm.tweets.read.LingeringInput;
import dev.tweetstorm.tweets.read.ReadOptions;
import dev.tweetstorm.tweets.read.TweetReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.jspecify.annotations.Nullable;

/** Reads one file or pipe, unpacking its containers within the limits on depth and size. Only one thread may use it. */
final class Unpacker {
    private static final int MOST_LAYERS = 5;
    private static final int LONGEST_MAGIC = 8;

    /** A table's kept columns get their types from the rows that come with the first read. */
    private static final int FIRST_READ = 1 << 16;

    private static final long ALWAYS_ALLOWED = 64 << 20;

    private static final List<Container> ALL = Stream.concat(
                    Stream.of(new Gzip()),
                    ServiceLoader.load(Container.class, Container.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get))
            .toList();

    private final ReadOptions options;
    private final Consumer<String> notices;
    private final Consumer<Chunk> out;
    private final DetectedFormat detected;
    private final List<String> skipped = new ArrayList<>();
    private @Nullable ChunkBuilder chunks;
    private @Nullable UserException firstNoTable;

    private boolean hasRead;
    private boolean isPipe;
    private Account account = Account.NONE;
    private long packed;
    private long unpacked;

    Unpacker(ReadOptions options, Consumer<String> notices, Consumer<Chunk> out, DetectedFormat detected) {
        this.options = options;
        this.notices = notices;
        this.out = out;
        this.detected = detected;
    }

    /** @param file null for a pipe, which may be slow */
    void read(String name, InputStream in, @Nullable Path file) throws IOException {

        packed = file == null ? 0 : Files.size(file);
        isPipe = file == null;
        for (String other : ArchiveEntries.ABOUT_POSTS) {
            Path sibling = Path.of(name).resolveSibling(other);
            if (file != null && name.endsWith(".js") && Files.isRegularFile(sibling)) {
                try (InputStream about = Files.newInputStream(sibling)) {
                    account = ArchiveEntries.read(other, about, account);
                }
            }
        }
        InputStream arriving =
                file == null ? new LingeringInput(counted(in, count -> packed += count), () -> chunks) : in;
        new Layer(name, List.of()).open(arriving, file);
        if (!hasRead) {
            throw firstNoTable != null
                    ? firstNoTable
                    : new UserException(name + " holds no file of posts"
                            + (skipped.isEmpty() ? "" : ", only such as " + skipped.get(0)));
        }
        if (!skipped.isEmpty()) {
            notices.accept(name + ": passed over what holds no posts: "
                    + String.join(", ", skipped.subList(0, Math.min(3, skipped.size())))
                    + (skipped.size() > 3 ? " and more" : ""));
        }
    }

    private static InputStream counted(InputStream in, IOConsumer<Integer> counter) {
        return new ProxyInputStream(in) {
            @Override
            protected void afterRead(int count) throws IOException {
                counter.accept(Math.max(0, count));
            }
        };
    }

    private void skip(String name) {
        if (skipped.size() < 4) {
            skipped.add(name);
        }
    }

    private final class Layer implements Container.Contents {
        private final String source;
        private final List<String> containers;

        Layer(String source, List<String> containers) {
            this.source = source;
            this.containers = containers;
        }

        void open(InputStream in, @Nullable Path file) throws IOException {
            // It reads only what has arrived, as a pipe's first line must not wait for more.
            byte[] buffer = new byte[FIRST_READ];
            int size = 0;
            for (int count = 0; count >= 0 && size < LONGEST_MAGIC; size += Math.max(0, count)) {
                count = in.read(buffer, size, buffer.length - size);
            }
            byte[] head = Arrays.copyOf(buffer, Math.min(size, Container.HEAD));
            InputStream whole =
                    new SequenceInputStream(new ByteArrayInputStream(buffer, 0, size), CloseShieldInputStream.wrap(in));
            Optional<Container> container =
                    ALL.stream().filter(each -> each.starts(head)).findFirst();
            if (container.isPresent()) {
                container.get().unpack(whole, file, this);
            } else {
                posts(whole, options);
            }
        }

        private void posts(InputStream in, ReadOptions own) throws IOException {
            ChunkBuilder builder = new ChunkBuilder(source, InstantSource.system(), out);
            chunks = builder;
            detected.enter(containers);
            new TweetReader(builder, own, notices, detected, account).readFile(in, isPipe);
            hasRead = true;
        }

        private Layer inner(String container, String name) throws IOException {
            if (containers.size() == MOST_LAYERS) {
                throw new IOException("it is packed more than " + MOST_LAYERS + " layers deep");
            }
            return new Layer(
                    name.isEmpty() ? source : source + "!" + name,
                    Stream.concat(containers.stream(), Stream.of(container)).toList());
        }

        @Override
        public void only(String container, InputStream in) throws IOException {
            inner(container, "").open(in, null);
        }

        @Override
        public void member(String container, String name, IOSupplier<InputStream> opener) throws IOException {
            if (ArchiveEntries.isHidden(name)) {
                return;
            }
            if (!ArchiveEntries.describesPosts(name) && !ArchiveEntries.mayHoldPosts(name)) {
                skip(name);
                return;
            }
            try (InputStream in = opener.get()) {
                if (ArchiveEntries.describesPosts(name)) {
                    account = ArchiveEntries.read(name, in, account);
                } else {
                    inner(container, name).open(in, null);
                }
            }
        }

        @Override
        public void rows(String container, String part, InputStream in) throws IOException {
            try {
                inner(container, part).posts(in, options.inUtf8());
            } catch (UserException e) {
                if (part.isEmpty() || !(e.getCause() instanceof TweetReader.NoPosts)) {
                    throw e;
                }
                firstNoTable = requireNonNullElse(firstNoTable, e);
                skip(part);
            }
        }

        @Override
        public InputStream limited(InputStream in) {
            return counted(in, count -> {
                unpacked += count;
                if (unpacked > ALWAYS_ALLOWED + options.maxExpansion() * packed) {
                    throw new IOException("it unpacks to more than " + options.maxExpansion()
                            + " times its size; if that is right, raise the setting input.max-expansion");
                }
            });
        }
    }
}
