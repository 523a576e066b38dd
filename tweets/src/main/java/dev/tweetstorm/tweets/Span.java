package dev.tweetstorm.tweets;

/**
 * A stretch of a stream's tweets. It begins where the one before it ended, so those of a whole stream join up.
 *
 * @param stream the same whenever these tweets are read again
 * @param after the mark of the tweet before its first
 */
public record Span(String stream, Mark after, Mark last) {
    /** Starts the name of a stream that will not be read again, once its tweets are stored. */
    public static final String PASSING = "~";

    /** A tweet's place in its stream. Marks ascend, even if positions do not: {@code item} counts the tweets at one position. */
    public record Mark(long position, long item) implements Comparable<Mark> {
        /** The mark of the last of these rows, if they follow this one. */
        public Mark then(long[] positions, int from, int to) {
            long highest = position;
            long count = item;
            for (int row = from; row < to; row++) {
                count = positions[row] > highest ? 0 : count + 1;
                highest = Math.max(highest, positions[row]);
            }
            return new Mark(highest, count);
        }

        @Override
        public int compareTo(Mark other) {
            return position != other.position ? Long.compare(position, other.position) : Long.compare(item, other.item);
        }
    }

    /** The name of the stream that has this identity. */
    public static String streamOf(String identity) {
        return new Digest().add(identity).finish().substring(0, 16);
    }

    /** Tweets that are only counted, whatever their positions. */
    public static Span counted(String stream, long before, int tweets) {
        return new Span(stream, new Mark(Long.MAX_VALUE, before), new Mark(Long.MAX_VALUE, before + tweets));
    }

    /** The stretch of some of its rows. */
    public Span part(long[] positions, int from, int to) {
        Mark start = after.then(positions, 0, from);
        return new Span(stream, start, to == positions.length ? last : start.then(positions, from, to));
    }

    public boolean isEmpty() {
        return after.equals(last);
    }

    public String text() {
        return stream + " " + after.position + " " + after.item + " " + last.position + " " + last.item;
    }

    public static Span parse(String text) {
        String[] parts = text.split(" ", -1);
        return new Span(
                parts[0],
                new Mark(Long.parseLong(parts[1]), Long.parseLong(parts[2])),
                new Mark(Long.parseLong(parts[3]), Long.parseLong(parts[4])));
    }
}
