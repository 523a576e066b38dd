package dev.tweetstorm.config;

import dev.tweetstorm.tweets.read.Role;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;

/** The flags that commands share, in the order of the help. A topology takes them all. TEXT_COLUMN is typed as --text-column. */
enum Flag {
    CORPUS(Keys.CORPUS, "NAME", "A label for what this run stores."),
    NAME(Keys.NAME, "NAME", "Each name keeps its own position in a stream."),
    TO(Keys.TO, "URL", "Also publish each scored post to kafka://HOST:PORT/TOPIC."),
    TOMBSTONES(Keys.TOMBSTONES, "", "With --to, publish a tombstone for each post that its author deletes."),
    ONLY_TRACKED(Keys.ONLY_TRACKED, "", "Store only the posts that have a tracked topic."),
    ENGINE(
            Keys.ENGINE,
            "NAME",
            "auto (the default), cuda, simd, scalar or dl4j; for a transformer, onnx-cuda or onnx."),
    MODEL(Keys.MODEL, "MODEL", SettingFlags.MODEL_NAMES + "."),
    MODEL_LABELS(
            Keys.MODEL_LABELS,
            "LABEL=SENTIMENT,...",
            "What a transformer's labels mean, as in LABEL_0=negative,LABEL_1=positive."),
    INT8(Keys.INT8, "", "Run a transformer in 8-bit integers: faster, and a little less exact."),
    ESCALATE(Keys.ESCALATE, "MODEL", "A second model, for the posts of which the first is least sure."),
    ESCALATE_SHARE(Keys.ESCALATE_SHARE, "SHARE", "Of the posts, for --escalate (default: 0.2)."),
    ASTERIXDB(Keys.URL, "URL", "Your own AsterixDB, instead of the embedded one."),
    KEEP(Keys.KEEP, "all|FIELDS", "Input fields to carry through, as extra."),
    ENCODING(Keys.ENCODING, "NAME", "Of files that are not UTF-8, such as windows-1252."),
    TEXT_COLUMN(Keys.column(Role.TEXT), "NAME", "The column or JSON field with the text."),
    ID_COLUMN(Keys.column(Role.ID), "NAME", "The one with the id."),
    DATE_COLUMN(Keys.column(Role.DATE), "NAME", "The one with the time of posting, or none."),
    AUTHOR_COLUMN(Keys.column(Role.AUTHOR), "NAME", "The one with the author."),
    LANG_COLUMN(Keys.column(Role.LANG), "NAME", "The one with the language."),
    LIKES_COLUMN(Keys.column(Role.LIKES), "NAME", "The one with the number of likes."),
    REPOSTS_COLUMN(Keys.column(Role.REPOSTS), "NAME", "The one with the number of reposts."),
    REPLIES_COLUMN(Keys.column(Role.REPLIES), "NAME", "The one with the number of replies."),
    FOLLOWERS_COLUMN(Keys.column(Role.FOLLOWERS), "NAME", "The one with the number of the author's followers."),
    URL_COLUMN(Keys.column(Role.URL), "NAME", "The one with the post's address."),
    LABEL_COLUMN(Keys.column(Role.LABEL), "NAME", "The one with people's labels, of all posts or of a random sample."),
    LABELS(Keys.LABELS, "LABEL=SENTIMENT,...", "What those labels mean, as in 0=negative,1=positive."),
    ZONE(Keys.ZONE, "ZONE", "Of times that name none, such as Europe/Oslo (default: UTC)."),
    DATE_ORDER(Keys.DATE_ORDER, "dmy|mdy", "How to read a date such as 01/02/2024."),
    TRACK(
            null,
            "NAME=QUERY",
            "A topic whose mood to follow, as in 'acme=(@acme OR acme) -is:retweet'; may be repeated."),
    ANNOTATE(
            null,
            "NAME=MODEL",
            "A further label for each post from any classifier, as in emotion=hf:OWNER/NAME; may be repeated."),
    ALERT(Keys.ALERT, "URL", "A webhook, such as Slack's, to which each event of a stream is posted."),
    FROM_OFFSET(Keys.FROM_OFFSET, "earliest|latest|TIME", "Read Kafka from there, and not from the stored position."),
    KEYWORDS(Keys.KEYWORDS, "QUERY", "Take only the Bluesky or Mastodon posts that match, as in coffee,#tea."),
    LANGUAGES(Keys.LANGUAGES, "CODES", "Take only such posts in one of these languages, as in en,de."),
    MAX_POSTS(Keys.MAX_POSTS, "N", "The most posts to take from X, which charges for each. Earlier runs count too.");

    final String typed = "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** This is null for the flags that may be repeated. */
    @SuppressWarnings("ImmutableEnumChecker") // A setting's parser has no state.
    final @Nullable Setting<?> setting;

    private final String label;
    private final String description;

    /** @param label names the value in the help, and is empty if the flag takes none */
    Flag(@Nullable Setting<?> setting, String label, String description) {
        this.setting = setting;
        this.label = label;
        this.description = description;
    }

    OptionSpec newOption() {
        Class<?> type = setting == null ? List.class : label.isEmpty() ? Boolean.class : String.class;
        return OptionSpec.builder(typed)
                .type(type)
                .paramLabel(label)
                .description(description)
                .userObject(this)
                .build();
    }
}
