package dev.tweetstorm.containers;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Retypes the cells that hold a date in ISO 8601 as strings, since the library that reads workbooks refuses their type. */
final class IsoDateCells {
    private static final byte[] TYPE = " t=\"d\"".getBytes(US_ASCII);
    private static final byte[] END_OF_STRING_TYPE = "str\"".getBytes(US_ASCII);

    private IsoDateCells() {}

    static boolean isSheet(String part) {
        return part.startsWith("xl/worksheets/");
    }

    /** Copies a sheet with such cells retyped, and returns whether it has any. */
    static boolean retype(InputStream sheet, OutputStream out) throws IOException {
        byte[] bytes = new byte[1 << 16];
        boolean hasAny = false;
        boolean isInTag = false;
        int matched = 0;
        for (int count; (count = sheet.read(bytes)) >= 0; ) {
            int from = 0;
            for (int at = 0; at < count; at++) {
                byte b = bytes[at];
                isInTag = b == '<' || (isInTag && b != '>');
                // The d is held back until the next byte shows whether it is the whole type.
                if (matched == TYPE.length - 1) {
                    hasAny |= b == '"';
                    out.write(b == '"' ? END_OF_STRING_TYPE : new byte[] {'d', b});
                    from = at + 1;
                    matched = 0;
                } else {
                    matched = isInTag && b == TYPE[matched] ? matched + 1 : b == ' ' ? 1 : 0;
                    if (matched == TYPE.length - 1) {
                        out.write(bytes, from, at - from);
                        from = at + 1;
                    }
                }
            }
            out.write(bytes, from, count - from);
        }
        return hasAny;
    }

    /** Writes a copy of a workbook with all its sheets retyped. */
    static void retype(ZipFile workbook, Path copy) throws IOException {
        try (ZipOutputStream out = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(copy)))) {
            out.setLevel(Deflater.BEST_SPEED);
            OutputStream buffered = new BufferedOutputStream(out);
            for (ZipArchiveEntry entry : Collections.list(workbook.getEntries())) {
                out.putNextEntry(new ZipEntry(entry.getName()));
                try (InputStream part = workbook.getInputStream(entry)) {
                    if (isSheet(entry.getName())) {
                        retype(part, buffered);
                    } else {
                        part.transferTo(buffered);
                    }
                }
                buffered.flush();
            }
        }
    }
}
