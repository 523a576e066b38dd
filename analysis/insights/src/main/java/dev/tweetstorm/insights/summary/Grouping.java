package dev.tweetstorm.insights.summary;

import dev.tweetstorm.search.KeptField;
import dev.tweetstorm.search.Searchable;
import dev.tweetstorm.store.model.Filter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.read.networks.Post;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** A field by whose values a summary groups posts. It holds for one summary. */
public interface Grouping {
    /** Returns the fields that it reads. */
    List<Field> fields();

    List<String> valuesIn(Searchable post);

    /** A language's regions count as the language. */
    static Grouping byLanguage() {
        return of(List.of(Field.LANG), post -> Stream.of(Languages.codeOf(post.get(Field.LANG))));
    }

    /** An author goes by the first spelling that is read, as letter case does not count. */
    static Grouping byAuthor() {
        Map<String, String> spellings = new HashMap<>();
        return of(
                List.of(Field.AUTHOR),
                post -> Stream.of(spellings.computeIfAbsent(
                        Filter.author(post.get(Field.AUTHOR)), name -> post.get(Field.AUTHOR))));
    }

    static Grouping byKept(String name) {
        KeptField kept = new KeptField(name);
        return of(
                List.of(Field.EXTRA, Field.ANNOTATIONS),
                post -> kept.valuesIn(post).map(Post::scalar).distinct());
    }

    private static Grouping of(List<Field> fields, Function<Searchable, Stream<String>> values) {
        return new Grouping() {
            @Override
            public List<Field> fields() {
                return fields;
            }

            @Override
            public List<String> valuesIn(Searchable post) {
                return values.apply(post).filter(value -> !value.isEmpty()).toList();
            }
        };
    }
}
