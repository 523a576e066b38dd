package dev.tweetstorm.tweets.read;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Excerpt;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Parses one framed JSON value, and makes tweets of it. What a network's format does not settle is found by the fields' names. */
final class JsonPosts {
    static final String NOT_AN_OBJECT = "expected a JSON object, such as {\"id\": \"1\", \"text\": \"...\"}";

    private static final String NO_TEXT =
            "the record has no \"text\" that is a string and not empty; name another field with " + Role.TEXT.flag();
    private static final int REMEMBERED_SHAPES = 64;
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(JsonScanner.MAX_DEPTH)
                            .build())
                    .disable(JsonFactory.Feature.CHARSET_DETECTION)
                    .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                    .enable(
                            JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
                            JsonReadFeature.ALLOW_TRAILING_COMMA,
                            JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                    .build())
            .build();

    private final Records out;
    private final Map<Columns, FlatJson> flats = new HashMap<>();
    private final Map<List<String>, Columns> shapes = new HashMap<>();

    private @Nullable Columns flatShape;
    private @Nullable FlatJson flat;

    JsonPosts(Records out) {
        this.out = out;
    }

    /** Reads the record at {@code from} if it is plain and like the one before, and returns where it ends, or a negative number. */
    int readIfFlat(byte[] bytes, int from, int available) {
        return flat == null
                ? FlatJson.DECLINED
                : flat.read(bytes, from, Math.min(available, from + ChunkBuilder.MAX_RECORD_BYTES));
    }

    void read(byte[] bytes, int from, int to) {
        try {
            if (!(JSON.readTree(bytes, from, to - from) instanceof ObjectNode record)) {
                out.reject(Cause.MALFORMED, NOT_AN_OBJECT, bytes, from, to);
                return;
            }
            flat = null;
            JsonFormat format = formatOf(record);
            if (format == null) {
                readByNames(record, bytes, from, to);
                return;
            }
            List<Post> posts = format.posts().apply(record);
            if (posts.isEmpty()) {
                out.skip();
            }
            for (Post post : posts) {
                if (!add(post, format.kind())) {
                    byte[] own = posts.size() == 1
                            ? Arrays.copyOfRange(bytes, from, to)
                            : JSON.writeValueAsBytes(post.record());
                    out.reject(Cause.NO_TEXT, NO_TEXT, own, 0, own.length);
                }
            }
        } catch (StreamConstraintsException e) {
            boolean deep = String.valueOf(e.getMessage()).contains("nesting");
            out.reject(
                    deep ? Cause.TOO_DEEP : Cause.TOO_LARGE,
                    deep
                            ? "the record nests past the limit of " + JsonScanner.MAX_DEPTH + " levels"
                            : "a number or a field name is too long",
                    bytes,
                    from,
                    to);
        } catch (IOException e) {
            String why = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
            out.reject(Cause.MALFORMED, "not valid JSON: " + Excerpt.of(why), bytes, from, to);
        }
    }

    private @Nullable JsonFormat formatOf(JsonNode record) {
        for (JsonFormat format : JsonFormat.ALL) {
            if (format.matches().test(record)) {
                return format.kind() == JsonFormat.Kind.ENVELOPE
                                && field(record, columnsOf(record), Role.TEXT).isTextual()
                        ? null
                        : format;
            }
        }
        return null;
    }

    private void readByNames(JsonNode record, byte[] bytes, int from, int to) {
        Columns columns = columnsOf(record);
        if (columns.ambiguity() != null) {
            out.reject(Cause.AMBIGUOUS, columns.ambiguity(), bytes, from, to);
            return;
        }
        if (!add(new Post(record, "", "", "", "", "", Post.scalar(record.path("retweetOf"))), JsonFormat.Kind.PLAIN)) {
            out.reject(Cause.NO_TEXT, NO_TEXT, bytes, from, to);
        }
        boolean plain = out.options.keep().isEmpty()
                && columns.isOneToOne()
                && !record.has("retweetOf")
                && !record.has("$type")
                && record.valueStream().noneMatch(JsonNode::isContainerNode);
        if (plain && columns.equals(flatShape)) {
            flat = flats.computeIfAbsent(columns, shape -> new FlatJson(shape, out));
        }
        flatShape = columns;
    }

    private Columns columnsOf(JsonNode record) {
        List<String> names = new ArrayList<>(record.size());
        record.fieldNames().forEachRemaining(names::add);
        if (shapes.size() > REMEMBERED_SHAPES || names.size() > CsvRow.MAX_CELLS) {
            shapes.clear();
            flats.clear();
        }
        return shapes.computeIfAbsent(names, shape -> new Columns(shape, out.options));
    }

    /** False if it has no text. */
    private boolean add(Post post, JsonFormat.Kind kind) {
        JsonNode record = post.record();
        Columns columns = columnsOf(record);
        Draft draft = out.draft.clear();
        boolean isMarkup =
                kind == JsonFormat.Kind.MARKUP && !out.options.columns().containsKey(Role.TEXT);
        draft.set(Field.TEXT, isMarkup ? post.text() : value(post.text(), record, columns, Role.TEXT));
        out.id(value(post.id(), record, columns, Role.ID));
        out.date(value(post.date(), record, columns, Role.DATE));
        draft.set(Field.AUTHOR, value(post.author(), record, columns, Role.AUTHOR));
        draft.set(Field.LANG, value(post.lang(), record, columns, Role.LANG));
        draft.set(Field.LABEL, value("", record, columns, Role.LABEL));
        draft.set(Field.RETWEET_OF, post.retweetOf());
        if (!out.options.keep().isEmpty()) {
            ObjectNode kept = JSON.createObjectNode();
            for (int index : columns.kept()) {
                kept.set(columns.names().get(index), record.get(columns.names().get(index)));
            }
            out.options.keep().stream()
                    .filter(name -> !nested(record, name).isMissingNode())
                    .forEach(name -> kept.set(name, nested(record, name)));
            out.keep(kept);
        }
        return out.add();
    }

    /** The field that the user has named, or else what the format says, or else the field with the usual name. */
    private String value(String known, JsonNode record, Columns columns, Role role) {
        if (!known.isEmpty() && !out.options.columns().containsKey(role)) {
            return known;
        }
        JsonNode field = field(record, columns, role);
        return role == Role.TEXT
                ? Post.firstText(field)
                : role == Role.AUTHOR ? Post.handle(field) : Post.scalar(field);
    }

    private JsonNode field(JsonNode record, Columns columns, Role role) {
        return columns.of(role) == Columns.NONE
                ? nested(record, out.options.columns().getOrDefault(role, ""))
                : record.path(columns.names().get(columns.of(role)));
    }

    /** What a name such as user.location leads to. */
    private static JsonNode nested(JsonNode record, String name) {
        return name.contains(".") ? record.at("/" + name.replace('.', '/')) : MissingNode.getInstance();
    }
}
