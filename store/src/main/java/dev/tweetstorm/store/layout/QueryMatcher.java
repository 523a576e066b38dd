package dev.tweetstorm.store.layout;

import dev.tweetstorm.search.PostMatcher;
import dev.tweetstorm.search.Query;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides which stored posts match a filter's query. The server only narrows them down, so a query means here just what it means in the topology.
 * It holds for one question, and only one thread may use it.
 */
public final class QueryMatcher {
    private final @Nullable PostMatcher matcher;
    private final @Nullable FirstPosts firsts;
    private final Set<String> columns = new LinkedHashSet<>();

    /** For a query with is:copy, it reads all texts of each corpus whose posts are not marked already. */
    public QueryMatcher(Dataverse dataverse, Filter filter) throws IOException {
        Query query = filter.parsedQuery().orElse(null);
        matcher = query == null ? null : new PostMatcher(List.of(query));
        firsts = query != null && query.uses(Query.Attribute.COPY) ? new FirstPosts(dataverse, filter) : null;
        if (query != null) {
            columns.addAll(List.of(Field.TEXT.key, "sentiment"));
            query.fields().forEach(field -> columns.add(field.key));
            columns.addAll(firsts == null ? List.of() : List.of(Field.ID.key, StoredPost.TIME, StoredPost.COPY));
        }
    }

    /** Returns whether there is no query, so that the server's conditions say it all. */
    public boolean takesAll() {
        return matcher == null;
    }

    /** Returns these columns, and those that it needs to see. */
    public Set<String> columnsWith(Collection<String> wanted) {
        Set<String> all = new LinkedHashSet<>(wanted);
        all.addAll(columns);
        return all;
    }

    public boolean takes(String corpus, StoredPost post) {
        return matcher == null
                || matcher.matches(firsts == null ? post : new Judged(post, firsts.isCopy(corpus, post)));
    }

    private record Judged(StoredPost post, Boolean isCopy) implements Searchable {
        @Override
        public String get(Field field) {
            return post.get(field);
        }

        @Override
        public String sentiment() {
            return post.sentiment();
        }
    }
}
