package dev.tweetstorm.models.lstm;

import dev.tweetstorm.models.Pieces;
import dev.tweetstorm.models.text.TokenRules;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;

/** Cuts a long post into pieces of about equal length that a network can read, at the end of a sentence where there is one. */
final class SentenceCutter implements Pieces.Cutter {
    /** A piece that does not name the target decides only if those that name it have no opinion. */
    private static final double WITHOUT_TARGET = 0.1;

    private final int maxLength;
    private final int[] stops;
    private final int target;

    SentenceCutter(LstmModel model) {
        maxLength = model.card().maxLength();
        stops = Stream.of(".", "..", "!", "!!", "?", "??")
                .mapToInt(model.vocabulary()::idOf)
                .toArray();
        target = model.vocabulary().idOf(TokenRules.TARGET);
    }

    @Override
    public int endOfPiece(int[] ids, int from, int end) {
        if (end - from <= maxLength) {
            return end;
        }
        int even = from + (end - from) / ((end - from + maxLength - 1) / maxLength);
        for (int distance = 0; distance <= maxLength / 4; distance++) {
            for (int cut : new int[] {even + distance, even - distance}) {
                if (cut > from && cut <= from + maxLength && ArrayUtils.contains(stops, ids[cut - 1])) {
                    return cut;
                }
            }
        }
        return Math.max(from + 1, even);
    }

    @Override
    public double relevance(int[] ids, int from, int to) {
        return Arrays.stream(ids, from, to).anyMatch(id -> id == target) ? 1 : WITHOUT_TARGET;
    }
}
