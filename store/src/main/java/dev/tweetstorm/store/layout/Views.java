package dev.tweetstorm.store.layout;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.tweets.Field;
import java.util.Collection;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** The views, and the SQL++ that gives one row for each post. It has one form, which gives each post once while posts are being written, merged and packed. */
public final class Views {
    /** This selects a post {@code p} as users see it. */
    private static final String FIELDS =
            Field.NAMES.stream().map(name -> "p.`" + name + "`").collect(joining(", "));

    /** These are the columns of the views, beside the corpus. */
    public static final List<String> COLUMNS =
            Field.NAMES.stream().filter(name -> !name.equals("corpus")).toList();

    /** AsterixDB's own datetime() ignores an offset, and gives null for a date or a time without seconds. */
    private static final String TIME_FUNCTIONS = """
            CREATE OR REPLACE FUNCTION tweetstormLocal(s) { regexp_replace(s, '(?<=:[0-9]{2}|[.][0-9]{1,9}) ?(Z|UTC|[+-][0-9]{2}(:?[0-9]{2})?)$', '') };
            CREATE OR REPLACE FUNCTION tweetstormOffset(z) { duration_from_ms((CASE WHEN contains(z, '-') THEN -60000 ELSE 60000 END)
              * (60 * to_bigint(substr(regexp_replace(z, '[^0-9]', '') || '0000', 0, 2)) + to_bigint(substr(regexp_replace(z, '[^0-9]', '') || '0000', 2, 2)))) };
            CREATE OR REPLACE FUNCTION tweetstormParse(s, l) { datetime(replace(l, ' ', 'T') || (CASE length(l) WHEN 10 THEN 'T00:00:00' WHEN 16 THEN ':00' ELSE '' END))
              - tweetstormOffset(replace(s, l, '')) };
            CREATE OR REPLACE FUNCTION tweetstormTime(x) { tweetstormParse(upper(trim(to_string(x))), tweetstormLocal(upper(trim(to_string(x))))) };
            """;

    /** AsterixDB drops a bare boolean condition beside one on the key, so {@code shift} is a comparison. */
    private static final String TRENDS = """
            CREATE OR REPLACE VIEW Trends AS SELECT r.corpus, r.topic, r.startsAt, r.seconds, r.`count`, r.negative, r.neutral, r.positive, r.observed, r.mean,
              r.low, r.high, r.forecast, r.shift = true AS shift, r.model, r.shed, r.highest, r.lowest, r.highestIn, r.lowestIn, r.latestIn FROM TrendRows r WHERE r.`count` > 0;
            """;

    private Views() {}

    private static String valueOf(String column) {
        return switch (column) {
            case "model", "storedAt" -> "if_missing(t." + column + ", b." + column + ")";
            case Checks.RECORD -> "b.id";
            case StoredPost.UNDATED -> Conditions.UNDATED;
            case StoredPost.TIME -> "unix_time_from_datetime_in_ms(" + Conditions.TIME + ")";
            default -> "t.`" + column + "`";
        };
    }

    private static String columns(Collection<String> names, UnaryOperator<String> value) {
        return names.stream()
                .map(name -> value.apply(name) + " AS `" + name + "`")
                .collect(joining(", "));
    }

    /** This gives each post {@code t} that meets some conditions, in the records of some ranges of ids. */
    private static String from(String ranges, String conditions) {
        return " FROM " + ranges + Batches.JOIN.replace(" b WHERE", " b UNNEST b.tweets t WHERE") + conditions;
    }

    /** Returns every stored copy of the posts that meet some conditions, in some ranges of ids. */
    static String copies(Collection<String> names, String ranges, String conditions) {
        return "(SELECT w.corpus, " + columns(names, Views::valueOf) + from(ranges, conditions) + ")";
    }

    /** Returns the ranges of the records that have a slice which meets a condition. */
    static String bySlices(String sliceRanges, String condition) {
        return "(SELECT DISTINCT w.corpus, x.record AS low, x.record || '~' AS high FROM " + sliceRanges
                + Slices.IN_RANGES + condition + ")";
    }

    /**
     * Returns one row for each post: that of the newest copy among the recent records, and otherwise that of the sealed ones.
     *
     * <p>The conditions come first, so until a repeat is merged they can choose an older copy. The recent records change at any moment, so they must be read only once. Each of their posts therefore goes into the join twice: under its
     * hash, where it hides a sealed copy, and under its corpus's marker, where one extra row on the sealed side fetches it.
     *
     * @param recent ranges of ids that also have a {@code marker}
     */
    static String posts(Collection<String> names, String sealed, String recent, String conditions) {
        String newest = "(SELECT VALUE c FROM (SELECT to_bigint(t.k) AS k, to_bigint(w.marker) AS marker, {"
                + names.stream().map(name -> "'" + name + "': " + valueOf(name)).collect(joining(", "))
                + "} AS post, row_number() OVER (PARTITION BY to_bigint(t.k) ORDER BY " + valueOf("storedAt")
                + " DESC, b.id DESC, place DESC) AS age"
                + from(recent, conditions).replace(" t WHERE", " t AT place WHERE") + ") c WHERE c.age = 1)";
        return "(SELECT s.corpus, "
                + columns(names, name -> "CASE WHEN s.k >= 0 THEN s.`" + name + "` ELSE r.post.`" + name + "` END")
                + " FROM (SELECT to_bigint(t.k) AS k, w.corpus, " + columns(names, Views::valueOf)
                + from(sealed, conditions)
                + " UNION ALL SELECT to_bigint(w.marker) AS k, w.corpus, " + columns(names, name -> "missing")
                + " FROM "
                + recent + " w) s"
                + " LEFT JOIN (SELECT k, n.post FROM " + newest
                + " n UNNEST [n.k, n.marker] k) r ON s.k /*+ hash-bcast */ = r.k"
                + " WHERE (r.k IS UNKNOWN) = (s.k >= 0))";
    }

    /** Returns the statements that define them all. */
    public static String definitions() {
        String corpora = "(SELECT c.id AS corpus, c.marker, %s AS low, %s AS high FROM CorpusStates c)";
        String recent = corpora.formatted("c.sealedId", "c.prefix || '~'");
        // Each level names its corpus. If the levels were joined to the corpora, AsterixDB would search only one
        // partition.
        String key = "l[0] || to_string(" + Slices.OFFSET + " + unix_time_from_datetime_in_ms(tweetstormTime(%s))";
        String slices =
                "(SELECT c.id AS corpus, c.sealedId AS sealed, unix_time_from_datetime_in_ms(tweetstormTime(z)) AS before, "
                        + key.formatted("a") + ") AS low, " + key.formatted("z")
                        + " + l[1]) AS high FROM CorpusStates c UNNEST "
                        + IntStream.range(0, Slices.LEVELS)
                                .mapToObj(level -> "[c.prefix || '" + level + "', " + Slices.lengthOf(level) + "]")
                                .toList()
                        + " l)";
        String inSpan =
                " AND " + Conditions.TIME + " >= tweetstormTime(a) AND " + Conditions.TIME + " < tweetstormTime(z)";
        return TIME_FUNCTIONS + TRENDS
                + "CREATE OR REPLACE VIEW TweetLog AS SELECT " + FIELDS + " FROM (SELECT b.corpus, "
                + columns(COLUMNS, Views::valueOf) + " FROM TweetBatches b UNNEST b.tweets t) p;"
                + "CREATE OR REPLACE VIEW Tweets AS SELECT " + FIELDS + " FROM "
                + posts(COLUMNS, corpora.formatted("c.prefix", "c.sealedId"), recent, "") + " p;"
                + "CREATE OR REPLACE FUNCTION TweetsBetween(a, z) { SELECT " + FIELDS + " FROM "
                + posts(COLUMNS, bySlices(slices, ""), recent, inSpan) + " p };";
    }
}
