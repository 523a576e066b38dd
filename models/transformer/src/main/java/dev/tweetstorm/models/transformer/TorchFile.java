package dev.tweetstorm.models.transformer;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.apache.commons.lang3.Validate.isTrue;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.Strings;

/** Finds the tensors in a file that torch.save wrote: a zip or, before PyTorch 1.6, five pickles and then the data. */
final class TorchFile {
    private static final Pattern ALLOWED = Pattern.compile(
            "collections\\.OrderedDict|torch\\._utils\\._rebuild_(tensor(_v2)?|parameter)|torch\\.\\w+Storage");
    private static final Map<String, String> TYPES = Map.of("Float", "F32", "Half", "F16", "BFloat16", "BF16");
    private static final Map<String, Integer> WIDTHS =
            Map.of("Double", 8, "Long", 8, "Float", 4, "Int", 4, "Half", 2, "BFloat16", 2, "Short", 2);

    /** A block of values, which tensors may share. */
    private record Storage(String type, String key, long values) {
        int width() {
            return WIDTHS.getOrDefault(type, 1);
        }
    }

    private record View(Storage storage, long first, long[] shape, long[] strides) {
        /** The storage starts after {@code start} bytes of the data, and has {@code bytes}. */
        StoredTensor in(IOSupplier<InputStream> data, long start, long bytes) {
            long skipped = Math.multiplyExact(first, storage.width());
            return new StoredTensor(
                    TYPES.getOrDefault(storage.type, storage.type),
                    shape,
                    strides,
                    data,
                    start + skipped,
                    bytes - skipped);
        }
    }

    private TorchFile() {}

    /**
     * @throws SecurityException if the file names anything but tensors
     * @throws RuntimeException if it is damaged
     */
    static Map<String, StoredTensor> read(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            ByteBuffer start = ByteBuffer.wrap(in.readNBytes(Pickle.MOST_BYTES));
            return start.get(0) == 'P' ? readZip(file) : readPickles(file, start);
        } catch (ZipException e) {
            throw new IllegalArgumentException(e);
        }
    }

    private static Map<String, StoredTensor> readZip(Path file) throws IOException {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            ZipEntry list = zip.stream()
                    .filter(entry -> entry.getName().matches("[^/]*/data\\.pkl"))
                    .findFirst()
                    .orElseThrow();
            Map<String, StoredTensor> tensors = new HashMap<>();
            views(ByteBuffer.wrap(zip.getInputStream(list).readNBytes(Pickle.MOST_BYTES)))
                    .forEach((name, view) -> {
                        String entry = Strings.CS.removeEnd(list.getName(), ".pkl") + "/" + view.storage.key;
                        tensors.put(
                                name,
                                view.in(
                                        () -> open(file, entry),
                                        0,
                                        zip.getEntry(entry).getCompressedSize()));
                    });
            return tensors;
        }
    }

    private static InputStream open(Path file, String entry) throws IOException {
        ZipFile zip = new ZipFile(file.toFile());
        return new FilterInputStream(zip.getInputStream(zip.getEntry(entry))) {
            @Override
            public void close() throws IOException {
                zip.close();
            }
        };
    }

    private static Map<String, StoredTensor> readPickles(Path file, ByteBuffer in) throws IOException {
        // The first three hold a magic number, a version and the sizes of the writer's integers.
        for (int i = 0; i < 3; i++) {
            var unused = next(in);
        }
        Map<String, View> views = views(in);
        Map<String, Storage> storages =
                views.values().stream().collect(toMap(view -> view.storage.key, View::storage, (one, same) -> one));
        List<?> keys = (List<?>) next(in);
        Map<String, Long> starts = new HashMap<>();
        long at = in.position();
        for (Object key : keys) {
            Storage storage = requireNonNull(storages.get((String) key));
            starts.put(storage.key, at + Long.BYTES);
            at += Long.BYTES + storage.values * storage.width();
        }
        isTrue(at == Files.size(file), "its length is not that of its tensors");
        return views.entrySet().stream().collect(toMap(Map.Entry::getKey, each -> {
            Storage storage = each.getValue().storage;
            return each.getValue()
                    .in(
                            () -> Files.newInputStream(file),
                            requireNonNull(starts.get(storage.key)),
                            storage.values * storage.width());
        }));
    }

    private static Object next(ByteBuffer in) {
        return Pickle.read(in, ALLOWED.asMatchPredicate());
    }

    private static Map<String, View> views(ByteBuffer in) {
        return ((Pickle.Call) next(in)).items().entrySet().stream().collect(toMap(Map.Entry::getKey, each -> {
            Pickle.Call tensor = (Pickle.Call) each.getValue();
            List<?> parts = (tensor.name().endsWith("parameter")
                            ? (Pickle.Call) tensor.arguments().get(0)
                            : tensor)
                    .arguments();
            List<?> id = ((Pickle.Reference) parts.get(0)).id();
            View view = new View(
                    new Storage(
                            ((Pickle.Name) id.get(1)).name().replaceAll("^torch\\.|Storage$", ""),
                            (String) id.get(2),
                            count(id.get(4))),
                    count(parts.get(1)),
                    counts(parts.get(2)),
                    counts(parts.get(3)));
            isTrue(view.shape.length == view.strides.length, "a tensor lacks a stride");
            return view;
        }));
    }

    private static long count(Object number) {
        isTrue((Long) number >= 0 && (Long) number <= Integer.MAX_VALUE, "it has a size out of range");
        return (Long) number;
    }

    private static long[] counts(Object tuple) {
        return ((List<?>) tuple).stream().mapToLong(TorchFile::count).toArray();
    }
}
