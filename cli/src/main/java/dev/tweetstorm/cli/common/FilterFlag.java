package dev.tweetstorm.cli.common;

import dev.tweetstorm.search.Query;
import dev.tweetstorm.store.Store;
import dev.tweetstorm.store.model.Corpus;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flag by which a command is narrowed to the posts that match a query. */
public final class FilterFlag {
    @Option(
            names = "--filter",
            paramLabel = "QUERY",
            description = "Only the posts that match, as in 'lang:en -is:retweet'; see docs/queries.md.")
    @Nullable
    String query;

    /** Returns the query, if one is given. Call it before the database is started, so that a mistake in its syntax is refused at once. */
    public @Nullable String query() {
        if (query != null) {
            Query.parse(query, Query.Dialect.SEARCH);
        }
        return query;
    }

    /** Checks the topics and the fields that the query names. */
    public void check(Store store, List<Corpus> corpora) throws IOException {
        if (query != null) {
            store.check(query, Query.Dialect.SEARCH, corpora, Terminal::say);
        }
    }
}
