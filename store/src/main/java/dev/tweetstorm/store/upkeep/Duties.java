package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.store.db.Dataverse;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.layout.Deletions;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The changes that one corpus needs by itself: the deletions of which its sources have told, its retention, and its topics. Only one thread may use it. */
final class Duties {
    /** The sources' deletions are done many at a time, in no more than one part in this many of the time. */
    private static final int REST_FACTOR = 20;

    private static final long LEAST_REST_MILLIS = 5_000;
    private static final long LONGEST_REST_MILLIS = 15_000;
    private static final int DELETIONS_AT_ONCE = 5_000;

    private static final int EDITS_AT_ONCE = 100;

    private long deletionsDueAt;
    private @Nullable Retagger retagger;

    static boolean isRetentionDue(Corpus corpus, CorpusState state) {
        return corpus.retention() > 0
                && System.currentTimeMillis() - corpus.retention() - state.expired
                        > Math.min(corpus.retention() / 100, 60_000);
    }

    /** Makes a step of each that is due, and returns whether any is left. */
    boolean step(Pass pass) throws IOException {
        deleteForSources(pass);
        boolean isExpiring = expire(pass);
        if (pass.state.tagging.equals(pass.corpus.tagging())) {
            retagger = null;
            return isExpiring;
        }
        if (retagger == null || !retagger.canGoOn(pass)) {
            retagger = new Retagger(pass);
        }
        return retagger.step(pass) || isExpiring;
    }

    private static boolean expire(Pass pass) throws IOException {
        if (!isRetentionDue(pass.corpus, pass.state)) {
            return false;
        }
        long before = System.currentTimeMillis() - pass.corpus.retention();
        Filter old = Filter.of(pass.corpus.id());
        old.storedBefore = before;
        if (new Deleter(old).step(pass)) {
            return true;
        }
        pass.store.corpora().forgetNotes(pass.corpus.id(), before);
        pass.store.deadLetters().delete(old);
        pass.state.expired = before;
        return false;
    }

    private void deleteForSources(Pass pass) throws IOException {
        long start = System.currentTimeMillis();
        if (start < deletionsDueAt && pass.hasLiveWriter) {
            return;
        }
        Deletions deletions = new Deletions(pass.store.dataverse());
        List<Deletions.Deletion> own = deletions.unfinished().stream()
                .filter(each -> each.bySource() && pass.corpus.id().equals(each.filter().corpus))
                .toList();
        for (boolean byId : List.of(true, false)) {
            for (List<String> names : Dataverse.inGroups(
                    own.stream()
                            .filter(each -> each.filter().versions.isEmpty())
                            .flatMap(each -> (byId ? each.filter().ids : each.filter().authors).stream())
                            .toList(),
                    DELETIONS_AT_ONCE)) {
                Filter filter = Filter.of(pass.corpus.id());
                filter.ids = byId ? names : List.of();
                filter.authors = byId ? List.of() : names;
                pass.store.deadLetters().delete(filter);
                deleteAll(filter, pass);
            }
        }
        for (List<Filter> edits : Dataverse.inGroups(
                own.stream()
                        .map(Deletions.Deletion::filter)
                        .filter(each -> !each.versions.isEmpty())
                        .toList(),
                EDITS_AT_ONCE)) {
            Filter filter = Filter.of(pass.corpus.id());
            filter.ids = edits.stream().flatMap(each -> each.ids.stream()).toList();
            filter.versions =
                    edits.stream().flatMap(each -> each.versions.stream()).toList();
            deleteAll(filter, pass);
        }
        deletions.end(own);
        deletionsDueAt = start
                + Math.min(
                        LONGEST_REST_MILLIS,
                        Math.max(LEAST_REST_MILLIS, REST_FACTOR * (System.currentTimeMillis() - start)));
    }

    private static void deleteAll(Filter filter, Pass pass) throws IOException {
        Deleter deleter = new Deleter(filter);
        for (boolean isLeft = true; isLeft; ) {
            isLeft = deleter.step(pass);
        }
    }
}
