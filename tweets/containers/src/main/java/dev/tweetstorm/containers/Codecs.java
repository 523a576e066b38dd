package dev.tweetstorm.containers;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdInputStream;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.input.NullInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/** Parquet's codecs without Hadoop. It writes only zstd, and {@code limit} checks a page's size before unpacking. */
record Codecs(IOFunction<InputStream, InputStream> limit) implements CompressionCodecFactory {
    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return new BytesInputCompressor() {
            @Override
            public BytesInput compress(BytesInput page) throws IOException {
                return BytesInput.from(Zstd.compress(page.toInputStream().readAllBytes()));
            }

            @Override
            public CompressionCodecName getCodecName() {
                return CompressionCodecName.ZSTD;
            }

            @Override
            public void release() {}
        };
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return new BytesInputDecompressor() {
            @Override
            public BytesInput decompress(BytesInput page, int size) throws IOException {
                IOUtils.consume(limit.apply(new NullInputStream(size)));
                return codec == CompressionCodecName.UNCOMPRESSED
                        ? page
                        : BytesInput.from(unpacked(codec, page.toInputStream().readAllBytes(), size));
            }

            @Override
            public void decompress(ByteBuffer in, int packedSize, ByteBuffer out, int size) throws IOException {
                out.put(decompress(BytesInput.from(in.slice(in.position(), packedSize)), size)
                        .toInputStream()
                        .readAllBytes());
            }

            @Override
            public void release() {}
        };
    }

    private static byte[] unpacked(CompressionCodecName codec, byte[] page, int size) throws IOException {
        if (codec == CompressionCodecName.GZIP || codec == CompressionCodecName.ZSTD) {
            try (InputStream in = codec == CompressionCodecName.GZIP
                    ? new GZIPInputStream(new ByteArrayInputStream(page))
                    : new ZstdInputStream(new ByteArrayInputStream(page))) {
                return IOUtils.toByteArray(in, size);
            }
        }
        if (codec == CompressionCodecName.LZ4 && isFramed(page, size)) {
            return unframed(page, size);
        }
        Decompressor blocks =
                switch (codec) {
                    case SNAPPY -> new SnappyDecompressor();
                    case LZ4, LZ4_RAW -> new Lz4Decompressor();
                    default ->
                        throw new IOException(
                                "it is compressed with " + codec + "; write it with snappy, gzip, zstd or lz4");
                };
        byte[] bytes = new byte[size];
        blocks.decompress(page, 0, page.length, bytes, 0, size);
        return bytes;
    }

    /** Hadoop puts two lengths, unpacked and packed, before each block of the older LZ4. Other writers give that name to one bare block. */
    private static boolean isFramed(byte[] page, int size) {
        ByteBuffer frames = ByteBuffer.wrap(page);
        long total = 0;
        while (frames.remaining() >= 2 * Integer.BYTES) {
            total += frames.getInt();
            int packed = frames.getInt();
            if (packed < 0 || packed > frames.remaining()) {
                return false;
            }
            frames.position(frames.position() + packed);
        }
        return total == size && !frames.hasRemaining();
    }

    private static byte[] unframed(byte[] page, int size) {
        byte[] bytes = new byte[size];
        ByteBuffer frames = ByteBuffer.wrap(page);
        for (int done = 0; frames.hasRemaining(); ) {
            int length = frames.getInt();
            int packed = frames.getInt();
            done += new Lz4Decompressor().decompress(page, frames.position(), packed, bytes, done, length);
            frames.position(frames.position() + packed);
        }
        return bytes;
    }

    @Override
    public void release() {}
}
