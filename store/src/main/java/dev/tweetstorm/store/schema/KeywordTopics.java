package dev.tweetstorm.store.schema;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.tweets.faults.UsageException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Gives queries to the topics of the first two releases, which were lists of keywords. A keyword that would now be an operator is quoted. */
record KeywordTopics(Dataverse dataverse) {
    void upgrade() throws IOException {
        for (ObjectNode corpus : dataverse.all("CorpusSettings", ObjectNode.class)) {
            if (corpus.path("topics").findValue("keywords") != null) {
                corpus.path("topics").forEach(topic -> ((ObjectNode) topic)
                        .put("query", queryOf(topic))
                        .remove("keywords"));
                dataverse.upsert("CorpusSettings", null, List.of(corpus), 1);
            }
        }
    }

    /** A keyword of invisible characters is dropped, and a topic that has no other looks for its name. */
    static String queryOf(JsonNode topic) {
        String query = topic.path("keywords")
                .valueStream()
                .flatMap(keyword -> spelling(keyword.asText()))
                .collect(joining(","));
        return query.isEmpty() ? Query.literal(topic.path("name").asText()).toString() : query;
    }

    /** A keyword stays as it was typed where it can, so that the same --track changes nothing. */
    private static Stream<String> spelling(String keyword) {
        Query literal = Query.literal(keyword);
        return parsed(keyword).filter(literal::equals).isPresent()
                ? Stream.of(keyword)
                : parsed(literal.toString()).map(Query::toString).stream();
    }

    private static Optional<Query> parsed(String text) {
        try {
            return Optional.of(Query.parse(text, Query.Dialect.TOPIC));
        } catch (UsageException notAQuery) {
            return Optional.empty();
        }
    }
}
