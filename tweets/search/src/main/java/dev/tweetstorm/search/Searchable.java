package dev.tweetstorm.search;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A post as a query sees it. In the topology, some of it is not known yet. */
public interface Searchable {
    /** This is the sentiment of a post that is tested as it is read. A language that it lacks then counts as none. */
    String NEVER_SCORED = "";

    /** Returns a field, which is empty if the post lacks it. A list or an object is given as JSON. */
    String get(Field field);

    /** Returns its label, or null if it has yet to be scored. Its language may then have yet to be found too. */
    @Nullable
    String sentiment();

    /** Returns whether its text repeats an earlier post's, or null if that is not known. */
    default @Nullable Boolean isCopy() {
        return null;
    }

    default void readText(Tokens tokens) {
        tokens.read(get(Field.TEXT));
    }

    /** A post that has just been read, whose fields a function gives. */
    record Unscored(Function<Field, String> fields) implements Searchable {
        @Override
        public String get(Field field) {
            return fields.apply(field);
        }

        @Override
        public String sentiment() {
            return NEVER_SCORED;
        }
    }

    /** One of some tweets on their way through the topology. */
    record Row(Tweets tweets, int row, @Nullable String sentiment) implements Searchable {
        @Override
        public String get(Field field) {
            return tweets.get(field, row);
        }

        @Override
        public void readText(Tokens tokens) {
            TextColumn texts = tweets.column(Field.TEXT);
            tokens.read(texts.bytes(), texts.start(row), texts.end(row));
        }
    }
}
