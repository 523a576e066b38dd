package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.store.model.Filter;
import java.io.IOException;
import java.util.List;

/** Deletes from one corpus the posts of a filter that has a query. */
final class QueryDeleter extends Sweep {
    QueryDeleter(Filter filter) {
        super(filter);
    }

    @Override
    void edit(Pass pass, List<String> ids) throws IOException {
        pass.editor.save(pass.editor.records.load(ids).stream()
                .filter(batch -> batch.posts.removeIf(post -> takes(pass, post)))
                .toList());
    }
}
