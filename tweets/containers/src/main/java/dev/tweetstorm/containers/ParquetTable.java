package dev.tweetstorm.containers;

import dev.tweetstorm.access.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes a Parquet table. The library needs a file, so it writes a temporary one and copies that to the stream on close. */
public final class ParquetTable implements TableWriter {
    private static final long GROUP_BYTES = 32 << 20;

    private final OutputStream out;
    private final Path file = Scratch.folder().resolve(UUID.randomUUID() + ".parquet");
    private final MessageType schema;
    private final ParquetWriter<Group> writer;

    public ParquetTable(List<Column> columns, OutputStream out) throws IOException {
        this.out = out;
        schema = new MessageType(
                "posts", columns.stream().map(ParquetTable::typeOf).toList());
        writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withCodecFactory(new Codecs(in -> in))
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupSize(GROUP_BYTES)
                .build();
    }

    private static Type typeOf(Column column) {
        return (switch (column.kind()) {
                    case LIST ->
                        Types.optionalList()
                                .requiredElement(PrimitiveTypeName.BINARY)
                                .as(LogicalTypeAnnotation.stringType());
                    case TEXT -> Types.optional(PrimitiveTypeName.BINARY).as(LogicalTypeAnnotation.stringType());
                    case WHOLE -> Types.optional(PrimitiveTypeName.INT64);
                    case NUMBER -> Types.optional(PrimitiveTypeName.DOUBLE);
                    case TRUTH -> Types.optional(PrimitiveTypeName.BOOLEAN);
                    case TIME ->
                        Types.optional(PrimitiveTypeName.INT64)
                                .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MILLIS));
                })
                .named(column.name());
    }

    @Override
    public void write(List<@Nullable Object> row) throws IOException {
        Group group = new SimpleGroup(schema);
        for (int field = 0; field < row.size(); field++) {
            Object value = row.get(field);
            if (value instanceof String text) {
                group.add(field, text);
            } else if (value instanceof Long whole) {
                group.add(field, whole.longValue());
            } else if (value instanceof Double number) {
                group.add(field, number.doubleValue());
            } else if (value instanceof Boolean truth) {
                group.add(field, truth.booleanValue());
            } else if (value instanceof List<?> items) {
                Group list = group.addGroup(field);
                items.forEach(item -> list.addGroup(0).add(0, item.toString()));
            } else if (value instanceof OffsetDateTime time) {
                group.add(field, time.toInstant().toEpochMilli());
            }
        }
        writer.write(group);
    }

    @Override
    public void close() throws IOException {
        writer.close();
        Files.copy(file, out);
        Files.delete(file);
    }
}
