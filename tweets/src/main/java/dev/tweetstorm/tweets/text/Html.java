package dev.tweetstorm.tweets.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.regex.Pattern;

/** Removes the HTML that exports leave in texts. Only known tags go, so that "<3" and "a <b and c> d" stay. */
public final class Html {
    private static final String ATTRIBUTES =
            "(?:\\s++[\\w:-]++=(?:\"[^\"<>]*+\"|'[^'<>]*+'|[^\\s<>]++)){0,20}+\\s*+/?>";
    private static final Pattern BREAK =
            Pattern.compile("(?i)</?(?:br|p|div|li|ul|ol|blockquote|pre|h[1-6]|hr|table|tr|td)" + ATTRIBUTES);
    private static final Pattern INLINE = Pattern.compile(
            "(?i)</?(?:a|b|i|u|s|em|strong|span|font|code|del|strike|sub|sup|small|mark|img|wbr|html|body)"
                    + ATTRIBUTES);

    private Html() {}

    public static String plain(String text) {
        String decoded = HtmlEntities.decode(text);
        if (decoded.indexOf('<') < 0) {
            return decoded;
        }
        String bare = INLINE.matcher(BREAK.matcher(decoded).replaceAll("\n")).replaceAll("");
        return bare.equals(decoded) ? decoded : bare.strip();
    }

    /** Returns the column with plain texts, which is the same object if it has no entity and no tag. */
    public static TextColumn plain(TextColumn texts, int rows) {
        byte[] bytes = texts.bytes();
        TextColumn.Builder plain = null;
        int copied = 0;
        int row = 0;
        int end = rows == 0 ? 0 : texts.end(rows - 1);
        for (int at = Octets.find(bytes, 0, end, '&', '<'); at < end; at = Octets.find(bytes, at + 1, end, '&', '<')) {
            if ((bytes[at] != '&' && bytes[at] != '<') || at + 1 == end || bytes[at + 1] == ' ') {
                continue;
            }
            while (texts.end(row) <= at) {
                row++;
            }
            String text = texts.get(row);
            String changed = plain(text);
            if (!changed.equals(text)) {
                plain = plain == null ? new TextColumn.Builder(rows) : plain;
                copy(texts, copied, row, plain);
                byte[] utf8 = changed.getBytes(UTF_8);
                plain.put(row, utf8, 0, utf8.length);
                copied = row + 1;
            }
            at = texts.end(row) - 1;
        }
        if (plain == null) {
            return texts;
        }
        copy(texts, copied, rows, plain);
        return plain.take(rows);
    }

    private static void copy(TextColumn texts, int from, int to, TextColumn.Builder out) {
        for (int row = from; row < to; row++) {
            out.put(row, texts.bytes(), texts.start(row), texts.length(row));
        }
    }
}
