package dev.tweetstorm.asterixdb.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.tweetstorm.asterixdb.client.AsterixClient.Statement;
import dev.tweetstorm.tweets.JsonBytes;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The stored tweets that meet all of some conditions, and the dead letters that do. An empty list or option is no condition.
 *
 * @param storedBefore a tweet that has been stored again since then stays
 */
public record Deletion(
        List<String> ids, List<String> authors, Optional<String> corpus, Optional<Instant> storedBefore) {
    public record Counts(long tweets, long deadLetters) {}

    public Deletion {
        authors = authors.stream()
                .map(author -> author.replaceFirst("^@", "").toLowerCase(Locale.ROOT))
                .toList();
    }

    public Counts count(AsterixClient client, String dataverse) throws IOException {
        String tweets =
                "SELECT VALUE count(*) FROM (SELECT max(b.storedAt) AS storedAt FROM TweetBatches b UNNEST b.tweets t WHERE "
                        + inCorpus("b") + " AND " + isNamed() + " GROUP BY b.corpus, t.id, t.text) newest WHERE "
                        + isOld("newest.storedAt") + ";";
        // That groups every tweet in the corpus, which is slow, and needless when none is old enough.
        boolean none = storedBefore.isPresent()
                && run(client, dataverse, "SELECT VALUE count(*) FROM " + records() + ";") == 0;
        return new Counts(
                none ? 0 : run(client, dataverse, tweets),
                run(client, dataverse, "SELECT VALUE count(*) FROM " + letters()));
    }

    /** Each record changes at once, but not all of them together. After a fault, doing it again finishes it. */
    public void apply(AsterixClient client, String dataverse) throws IOException {
        // An interrupted file must not resume behind tweets that are no longer there.
        run(client, dataverse, "DELETE FROM SourceCursors c WHERE c.kind = 'files';");
        String records = records();
        if (ids.isEmpty() && authors.isEmpty()) {
            run(client, dataverse, "DELETE FROM " + records + ";");
        } else {
            run(
                    client,
                    dataverse,
                    "UPSERT INTO TweetBatches (SELECT VALUE object_put(b, 'tweets', (SELECT VALUE t FROM b.tweets t WHERE NOT ("
                            + isNamed() + "))) FROM " + records + " AND (SOME t IN b.tweets SATISFIES " + isNamed()
                            + "));");
            run(client, dataverse, "DELETE FROM " + records + " AND len(b.tweets) = 0;");
        }
        run(client, dataverse, "DELETE FROM " + letters());
    }

    private String records() {
        return "TweetBatches b WHERE " + inCorpus("b") + " AND " + isOld("b.storedAt");
    }

    private String inCorpus(String record) {
        return corpus.isEmpty() ? "true" : record + ".corpus = $corpus";
    }

    private String isOld(String time) {
        return storedBefore.isEmpty() ? "true" : time + " < datetime_from_unix_time_in_ms($before)";
    }

    /** Never unknown, or its negation would drop the tweets that have no author. */
    private String isNamed() {
        return (ids.isEmpty() ? "true" : "array_contains($ids, t.id)") + " AND "
                + (authors.isEmpty()
                        ? "true"
                        : "array_contains($authors, ltrim(lower(if_missing_or_null(t.author, '')), '@'))");
    }

    /** Only the letter of a tweet that could be read has an id and an author, in JSON that the server may be unable to parse. */
    private String letters() {
        return "DeadLetters d WHERE " + inCorpus("d") + " AND " + isOld("d.time")
                + (ids.isEmpty() && authors.isEmpty() ? "" : " AND d.cause IN ['refused', 'unscorable']")
                + (ids.isEmpty() ? "" : " AND regexp_contains(d.record, $idPattern)")
                + (authors.isEmpty() ? "" : " AND regexp_contains(d.record, $authorPattern, 'i')") + ";";
    }

    private static String anyOf(List<String> strings) {
        return strings.stream()
                .map(each -> Pattern.quote(
                        new String(new JsonBytes(64, true).string(each).toByteArray(), UTF_8)))
                .collect(joining("|", "(?:", ")"));
    }

    private long run(AsterixClient client, String dataverse, String sql) throws IOException {
        Map<String, Object> parameters = Map.of(
                "ids",
                ids,
                "authors",
                authors,
                "corpus",
                corpus.orElse(""),
                "before",
                storedBefore.map(Instant::toEpochMilli).orElse(0L),
                "idPattern",
                "^\\{\"id\":" + anyOf(ids),
                "authorPattern",
                ",\"author\":"
                        + anyOf(authors.stream()
                                .flatMap(name -> Stream.of(name, "@" + name))
                                .toList()));
        AtomicLong result = new AtomicLong();
        client.run(
                Statement.of(Schema.use(dataverse) + sql, parameters),
                Duration.ZERO,
                value -> result.set(value.asLong()));
        return result.get();
    }
}
