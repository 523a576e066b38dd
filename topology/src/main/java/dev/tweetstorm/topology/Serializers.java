package dev.tweetstorm.topology;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import dev.tweetstorm.models.TokenIds;
import dev.tweetstorm.models.ngram.Texts;
import dev.tweetstorm.trends.Stored;
import dev.tweetstorm.trends.filter.Ensemble;
import dev.tweetstorm.trends.filter.Grid;
import dev.tweetstorm.trends.filter.Moments;
import dev.tweetstorm.trends.filter.Step;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.EncodedChunk;
import dev.tweetstorm.tweets.Features;
import dev.tweetstorm.tweets.Origin;
import dev.tweetstorm.tweets.ScoredChunk;
import dev.tweetstorm.tweets.ScoredWindow;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Span;
import dev.tweetstorm.tweets.TextColumn;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.Window;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.storm.Config;

/** How tuples cross between workers: as their flat arrays, with no reflection. Storm makes these by name. */
public final class Serializers {
    private Serializers() {}

    static void register(Config config) {
        config.registerSerialization(Chunk.class, Chunks.class);
        config.registerSerialization(TokenIds.class, Tokens.class);
        config.registerSerialization(EncodedChunk.class, EncodedChunks.class);
        config.registerSerialization(Window.class, Windows.class);
        config.registerSerialization(ScoredWindow.class, ScoredWindows.class);
        // These are small, or seldom leave their worker, so Kryo's own serializers for records and arrays will do.
        Stream.of(
                        Stored[].class,
                        Stored.class,
                        Span.class,
                        Span.Mark.class,
                        Scores.class,
                        TextColumn.class,
                        Step[].class,
                        Step.class,
                        Moments.class,
                        Grid.class,
                        Grid.Advance.class,
                        Grid.Result.class,
                        Grid.Belief[].class,
                        Grid.Belief.class,
                        Ensemble.class,
                        Ensemble.Advance.class,
                        Ensemble.Update.class,
                        Ensemble.Result.class,
                        Texts.class,
                        boolean[].class,
                        String[].class,
                        int[].class,
                        long[].class,
                        float[].class,
                        double[].class,
                        double[][].class)
                .forEach(config::registerSerialization);
    }

    public static final class Chunks extends Serializer<Chunk> {
        @Override
        public void write(Kryo kryo, Output out, Chunk chunk) {
            out.writeLong(chunk.serial());
            out.writeString(chunk.origin().source());
            out.writeString(chunk.origin().span().text());
            out.writeLong(chunk.arrivedAt());
            out.writeInt(chunk.priorityClass());
            writeList(out, chunk.tweets().columns(), column -> {
                kryo.writeObject(out, column.bytes());
                writeInts(out, column.ends());
            });
            writeLongs(out, chunk.tweets().createdAt());
            writeLongs(out, chunk.tweets().positions());
            writeList(out, chunk.rejected(), letter -> {
                out.writeString(letter.source());
                out.writeLong(letter.position());
                out.writeInt(letter.item());
                out.writeString(letter.cause().name());
                out.writeString(letter.message());
                out.writeString(letter.header());
                out.writeString(letter.raw());
                out.writeBoolean(letter.cut());
            });
            out.writeInt(chunk.skipped());
        }

        @Override
        public Chunk read(Kryo kryo, Input in, Class<? extends Chunk> type) {
            return new Chunk(
                    in.readLong(),
                    new Origin(in.readString(), Span.parse(in.readString())),
                    in.readLong(),
                    in.readInt(),
                    new Tweets(
                            readList(
                                    in,
                                    () -> new TextColumn(kryo.readObject(in, byte[].class), in.readInts(in.readInt()))),
                            in.readLongs(in.readInt()),
                            in.readLongs(in.readInt())),
                    readList(
                            in,
                            () -> new DeadLetter(
                                    in.readString(),
                                    in.readLong(),
                                    in.readInt(),
                                    DeadLetter.Cause.valueOf(in.readString()),
                                    in.readString(),
                                    in.readString(),
                                    in.readString(),
                                    in.readBoolean())),
                    in.readInt());
        }
    }

    public static final class Tokens extends Serializer<TokenIds> {
        @Override
        public void write(Kryo kryo, Output out, TokenIds tokens) {
            writeInts(out, tokens.ids());
            writeInts(out, tokens.offsets());
        }

        @Override
        public TokenIds read(Kryo kryo, Input in, Class<? extends TokenIds> type) {
            return new TokenIds(in.readInts(in.readInt()), in.readInts(in.readInt()));
        }
    }

    public static final class EncodedChunks extends Serializer<EncodedChunk> {
        @Override
        public void write(Kryo kryo, Output out, EncodedChunk encoded) {
            kryo.writeObject(out, encoded.chunk());
            out.writeString(encoded.model());
            kryo.writeClassAndObject(out, encoded.features());
        }

        @Override
        public EncodedChunk read(Kryo kryo, Input in, Class<? extends EncodedChunk> type) {
            return new EncodedChunk(
                    kryo.readObject(in, Chunk.class), in.readString(), (Features) kryo.readClassAndObject(in));
        }
    }

    public static final class Windows extends Serializer<Window> {
        @Override
        public void write(Kryo kryo, Output out, Window window) {
            out.writeString(window.id());
            out.writeString(window.model());
            writeList(out, window.chunks(), encoded -> kryo.writeObject(out, encoded));
        }

        @Override
        public Window read(Kryo kryo, Input in, Class<? extends Window> type) {
            return new Window(
                    in.readString(), in.readString(), readList(in, () -> kryo.readObject(in, EncodedChunk.class)));
        }
    }

    public static final class ScoredWindows extends Serializer<ScoredWindow> {
        @Override
        public void write(Kryo kryo, Output out, ScoredWindow window) {
            writeList(out, window.chunks(), scored -> {
                kryo.writeObject(out, scored.chunk());
                out.writeString(scored.window());
                out.writeString(scored.model());
                out.writeString(scored.engine());
                out.writeBytes(scored.scores().sentiments());
                out.writeFloats(scored.scores().scores(), 0, scored.chunk().size());
            });
        }

        @Override
        public ScoredWindow read(Kryo kryo, Input in, Class<? extends ScoredWindow> type) {
            return new ScoredWindow(readList(in, () -> {
                Chunk chunk = kryo.readObject(in, Chunk.class);
                return new ScoredChunk(
                        chunk,
                        in.readString(),
                        in.readString(),
                        in.readString(),
                        new Scores(in.readBytes(chunk.size()), in.readFloats(chunk.size())));
            }));
        }
    }

    private static void writeInts(Output out, int[] values) {
        out.writeInt(values.length);
        out.writeInts(values, 0, values.length);
    }

    private static void writeLongs(Output out, long[] values) {
        out.writeInt(values.length);
        out.writeLongs(values, 0, values.length);
    }

    private static <T> void writeList(Output out, List<T> items, Consumer<T> writer) {
        out.writeInt(items.size());
        items.forEach(writer);
    }

    private static <T> List<T> readList(Input in, Supplier<T> reader) {
        return Stream.generate(reader).limit(in.readInt()).toList();
    }
}
