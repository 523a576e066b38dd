package dev.tweetstorm.models.language;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRun;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Languages;
import dev.tweetstorm.tweets.Tweets;
import dev.tweetstorm.tweets.text.Styled;
import dev.tweetstorm.tweets.text.TextColumn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives a language to each post of a chunk that has none, unless it has no words. */
public final class LanguageColumn {
    private static final Optional<String> ENGLISH = Optional.of("en");

    /** The table is loaded when a post first lacks its language. */
    private static final class Bundled {
        static final LanguageTable TABLE = LanguageTable.bundled();
    }

    /** The posts with their languages, and their token ids. */
    public record Encoded(Tweets tweets, TokenIds ids) {}

    private final Tweets tweets;
    private final TextColumn given;
    private final TextColumn texts;
    private final List<String> known;
    private final TextColumn.Builder column;
    private @Nullable LanguageFinder finder;
    private @Nullable EnglishLead english;
    private String last = "";
    private byte[] lastBytes = {};

    private LanguageColumn(Tweets tweets, List<String> known) {
        this.tweets = tweets;
        this.known = known;
        given = tweets.column(Field.LANG);
        texts = Styled.plain(tweets.plainTexts(), tweets.size());
        column = new TextColumn.Builder(tweets.size());
    }

    /**
     * Returns the posts with their languages.
     *
     * @param known a model's languages. If one of them cannot be detected, only languages from this list are filled in, so that
     *     such posts are not mistaken for foreign ones
     */
    public static Tweets fillIn(Tweets tweets, List<String> known) {
        LanguageColumn languages = new LanguageColumn(tweets, known);
        for (int row = 0; row < tweets.size(); row++) {
            languages.add(row, null);
        }
        return languages.tweets();
    }

    /** Does what {@link #fillIn} and then {@link ModelCard#encode} would for the social rules, but walks most texts only once. */
    public static Encoded fillInAndEncode(Tweets tweets, ModelCard card, Vocabulary vocabulary) {
        LanguageColumn languages = new LanguageColumn(tweets, card.languages());
        TokenIds ids = card.encode(vocabulary, languages.texts, tweets.size(), languages::add);
        return new Encoded(languages.tweets(), ids);
    }

    private Tweets tweets() {
        return finder == null ? tweets : tweets.with(Field.LANG, column.take(tweets.size()));
    }

    private String add(int row, @Nullable TokenRun tokens) {
        String language = given.length(row) == 0 ? "" : given.get(row);
        if (language.isEmpty() || (language.length() != 2 && Languages.isUndetermined(language))) {
            Optional<String> found = find(row, tokens);
            language = found.isPresent() && mayUse(found.get()) ? found.get() : language;
        }
        if (!language.equals(last)) {
            last = language;
            lastBytes = language.getBytes(UTF_8);
        }
        column.put(row, lastBytes, 0, lastBytes.length);
        return language;
    }

    private Optional<String> find(int row, @Nullable TokenRun tokens) {
        finder = finder == null ? new LanguageFinder(Bundled.TABLE) : finder;
        if (tokens != null) {
            english = english == null ? new EnglishLead(finder, tokens.vocabulary()) : english;
            if (english.isSure(tokens)) {
                return ENGLISH;
            }
        }
        return finder.find(texts, row);
    }

    private boolean mayUse(String code) {
        return known.contains(code)
                || known.stream().allMatch(each -> Bundled.TABLE.codes().contains(each) || Scripts.identifies(each));
    }
}
