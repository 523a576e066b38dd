package dev.tweetstorm.containers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.tweetstorm.tweets.read.files.Container;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.ChecksumInputStream;
import org.jspecify.annotations.Nullable;

/** An archive, whose files are read in the order of their names, or a workbook. */
public final class Zip implements Container {
    @Override
    public boolean starts(byte[] head) {
        return new String(head, ISO_8859_1).matches("(?s)PK(\3\4|\5\6).*");
    }

    @Override
    public void unpack(InputStream in, @Nullable Path file, Contents out) throws IOException {
        Seekable.read(in, file, path -> {
            try (ZipFile zip = open(path)) {
                List<ZipArchiveEntry> entries = Collections.list(zip.getEntries()).stream()
                        .filter(entry -> !entry.isDirectory() && !entry.isUnixSymlink())
                        .sorted(Comparator.comparing(ZipArchiveEntry::getName))
                        .toList();
                if (zip.getEntry("xl/workbook.xml") != null) {
                    readWorkbook(zip, entries, path, out);
                    return;
                }
                for (ZipArchiveEntry entry : entries) {
                    out.member("zip", entry.getName(), () -> out.limited(checked(zip, entry)));
                }
            }
        });
    }

    private static void readWorkbook(ZipFile zip, List<ZipArchiveEntry> entries, Path path, Contents out)
            throws IOException {
        boolean hasIsoDates = false;
        for (ZipArchiveEntry entry : entries) {
            try (InputStream part = out.limited(checked(zip, entry))) {
                if (IsoDateCells.isSheet(entry.getName())) {
                    hasIsoDates |= IsoDateCells.retype(part, OutputStream.nullOutputStream());
                } else {
                    Xlsx.requireRoom(entry.getName(), IOUtils.consume(part));
                }
            }
        }
        if (hasIsoDates) {
            Seekable.withCopy(copy -> IsoDateCells.retype(zip, copy), copy -> Xlsx.read(copy, out));
        } else {
            Xlsx.read(path, out);
        }
    }

    private static ZipFile open(Path path) throws IOException {
        try {
            return ZipFile.builder().setPath(path).get();
        } catch (IOException e) {
            throw new IOException("it is a zip file that is cut short or damaged", e);
        }
    }

    private static InputStream checked(ZipFile zip, ZipArchiveEntry entry) throws IOException {
        if (!zip.canReadEntryData(entry)) {
            throw new IOException(
                    entry.getName() + " in it has a password, or a compression that is not known; unpack it first");
        }
        return ChecksumInputStream.builder()
                .setInputStream(zip.getInputStream(entry))
                .setChecksum(new CRC32())
                .setExpectedChecksumValue(entry.getCrc())
                .get();
    }
}
