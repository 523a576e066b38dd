package dev.tweetstorm.tweets;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds, in one pass over a text, which of some groups of keywords it has a member of. A keyword counts as a whole word, in any letter
 * case. Any thread may call it.
 */
public final class Keywords {
    /** Scripts that put no spaces between words have no word boundaries to look for. */
    private static final Set<Character.UnicodeScript> UNSPACED = Set.of(
            Character.UnicodeScript.HAN,
            Character.UnicodeScript.HIRAGANA,
            Character.UnicodeScript.KATAKANA,
            Character.UnicodeScript.THAI,
            Character.UnicodeScript.HANGUL);

    private final Node root = new Node();

    /** A trie over folded code points. */
    private static final class Node {
        int[] keys = {};
        Node[] children = {};
        int[] groups = {};

        @Nullable
        Node child(int key) {
            int place = Arrays.binarySearch(keys, key);
            return place < 0 ? null : children[place];
        }

        Node grow(int key) {
            int place = Arrays.binarySearch(keys, key);
            if (place < 0) {
                place = -place - 1;
                keys = ArrayUtils.insert(place, keys, key);
                children = ArrayUtils.insert(place, children, new Node());
            }
            return children[place];
        }
    }

    public Keywords(List<List<String>> groups) {
        for (int group = 0; group < groups.size(); group++) {
            for (String keyword : groups.get(group)) {
                Node node = root;
                for (int point : keyword.codePoints().toArray()) {
                    node = node.grow(fold(point));
                }
                node.groups = ArrayUtils.add(node.groups, group);
            }
        }
    }

    /** Leaves in {@code found} the groups that this row's text has. */
    public void find(TextColumn texts, int row, BitSet found) {
        find(texts.bytes(), texts.start(row), texts.end(row), found);
    }

    /** The same for well-formed UTF-8. */
    public void find(byte[] text, int from, int to, BitSet found) {
        found.clear();
        boolean inWord = false;
        for (int at = from; at < to && root.keys.length > 0; at += width(text[at])) {
            boolean word = isWord(pointAt(text, at));
            if (!(word && inWord)) {
                follow(text, at, to, found);
            }
            inWord = word;
        }
    }

    private void follow(byte[] text, int from, int to, BitSet found) {
        Node node = root;
        for (int at = from; at < to; ) {
            int point = pointAt(text, at);
            node = node.child(fold(point));
            if (node == null) {
                return;
            }
            at += width(text[at]);
            if (node.groups.length > 0 && !(at < to && isWord(point) && isWord(pointAt(text, at)))) {
                for (int group : node.groups) {
                    found.set(group);
                }
            }
        }
    }

    private static int width(byte lead) {
        return lead >= 0 ? 1 : Integer.numberOfLeadingZeros(~lead << 24);
    }

    private static int pointAt(byte[] text, int at) {
        if (text[at] >= 0) {
            return text[at];
        }
        int width = width(text[at]);
        int point = text[at] & (0x7F >> width);
        for (int i = 1; i < width; i++) {
            point = (point << 6) | (text[at + i] & 0x3F);
        }
        return point;
    }

    private static int fold(int point) {
        return Character.toLowerCase(point < 0x80 ? point : Character.toUpperCase(point));
    }

    private static boolean isWord(int point) {
        return point == '_'
                || (Character.isLetterOrDigit(point)
                        && (point < 0x80 || !UNSPACED.contains(Character.UnicodeScript.of(point))));
    }
}
