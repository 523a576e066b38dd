package dev.tweetstorm.store.upkeep;

import dev.tweetstorm.config.Annotation;
import dev.tweetstorm.store.layout.Batches;
import dev.tweetstorm.store.layout.CorpusState;
import dev.tweetstorm.store.model.Corpus;
import dev.tweetstorm.store.model.Filter;
import java.io.IOException;
import java.util.List;

/** Gives all of a corpus's posts the topics that it has now. */
final class Retagger extends Sweep {
    private final String tagging;
    private final boolean isSlow;

    /** The corpus's state has this while the change is under way. Another mark there means that another process has begun to give other topics. */
    private final String mark;

    Retagger(Pass pass) {
        super(Filter.of(pass.corpus.id()));
        tagging = pass.corpus.tagging();
        isSlow = pass.corpus.annotations().stream()
                .anyMatch(each -> !each.model().startsWith(Annotation.THEMES));
        mark = markOf(pass.corpus);
    }

    static String markOf(Corpus corpus) {
        return CorpusState.RETAGGING + corpus.tagging();
    }

    boolean canGoOn(Pass pass) {
        return tagging.equals(pass.corpus.tagging()) && mark.equals(pass.state.tagging);
    }

    @Override
    List<Batches.Checked> check(Pass pass, Batches.Range range) throws IOException {
        return pass.editor.records.checkTagging(range, tagging);
    }

    /** A transformer takes some seconds for a few records. */
    @Override
    int atOnce() {
        return isSlow ? 5 : super.atOnce();
    }

    @Override
    void edit(Pass pass, List<String> ids) throws IOException {
        var unused = pass.retag(ids, batch -> false);
    }

    @Override
    public boolean step(Pass pass) throws IOException {
        boolean isLeft = super.step(pass);
        if (!isLeft) {
            pass.state.tagging = tagging;
            pass.state.counting = "";
        }
        return isLeft;
    }
}
