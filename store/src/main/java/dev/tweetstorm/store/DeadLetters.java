package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The dataset DeadLetters. Letters come as JSON, which is also the form in which users export and mend them. */
public record DeadLetters(Dataverse dataverse) {
    private static final String TIME = "to_string(d.time) || 'Z'";

    /** The newest, without their records. */
    public void list(Filter filter, int limit, Consumer<JsonNode> out) throws IOException {
        dataverse.run(
                "SELECT " + TIME + " AS time, d.corpus, d.source, d.position, d.cause, d.message " + from(filter)
                        + " ORDER BY d.time DESC, d.source, d.position LIMIT " + limit + ";",
                filter.parameters(),
                Duration.ZERO,
                out);
    }

    /** Whole letters. The server has found them all before it sends the first, so they may be removed meanwhile. */
    public void forEach(Filter filter, Consumer<JsonNode> out) throws IOException {
        dataverse.run(
                "SELECT VALUE object_put(d, 'time', " + TIME + ") " + from(filter) + ";",
                filter.parameters(),
                Duration.ZERO,
                letter -> {
                    if (!filter.namesPosts() || RawRecord.isAbout(letter, filter)) {
                        out.accept(letter);
                    }
                });
    }

    /** It stops counting at {@code most}. */
    public long count(Filter filter, int most) throws IOException {
        if (filter.namesPosts()) {
            return Math.min(most, idsOf(filter).size());
        }
        return dataverse
                .list(
                        "SELECT VALUE count(*) FROM (SELECT VALUE 1 " + from(filter) + " LIMIT " + most + ") one;",
                        filter.parameters(),
                        Duration.ZERO,
                        Long.class)
                .get(0);
    }

    public void delete(Filter filter) throws IOException {
        if (filter.namesPosts()) {
            remove(idsOf(filter));
        } else {
            dataverse.run("DELETE " + from(filter) + ";", filter.parameters(), Duration.ZERO);
        }
    }

    private List<String> idsOf(Filter filter) throws IOException {
        List<String> ids = new ArrayList<>();
        forEach(filter, letter -> ids.add(letter.path("id").asText()));
        return ids;
    }

    public void remove(List<String> ids) throws IOException {
        dataverse.remove("DeadLetters", ids);
    }

    private static String from(Filter filter) {
        return "FROM DeadLetters d WHERE " + filter.onLetter();
    }
}
