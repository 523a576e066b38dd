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
import dev.tweetstorm.tweets.DeadLetter.Cause;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Parses one framed JSON value, and makes a tweet of it. */
final class JsonPosts {
    static final String NOT_AN_OBJECT = "expected a JSON object, such as {\"id\": \"1\", \"text\": \"...\"}";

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
    private final Map<List<String>, Columns> shapes = new HashMap<>();

    JsonPosts(Records out) {
        this.out = out;
    }

    void read(byte[] bytes, int from, int to) {
        try {
            if (!(JSON.readTree(bytes, from, to - from) instanceof ObjectNode record)) {
                out.reject(Cause.MALFORMED, NOT_AN_OBJECT, bytes, from, to);
                return;
            }
            Columns columns = columnsOf(record);
            if (columns.ambiguity() != null) {
                out.reject(Cause.AMBIGUOUS, columns.ambiguity(), bytes, from, to);
                return;
            }
            fillDraft(record, columns);
            if (!out.add()) {
                out.reject(
                        Cause.NO_TEXT,
                        "the record has no \"text\" that is a string and not empty; name another field with "
                                + Role.TEXT.flag(),
                        bytes,
                        from,
                        to);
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
            out.reject(Cause.MALFORMED, "not valid JSON: " + why, bytes, from, to);
        }
    }

    private Columns columnsOf(ObjectNode record) {
        List<String> names = new ArrayList<>(record.size());
        record.fieldNames().forEachRemaining(names::add);
        if (shapes.size() > REMEMBERED_SHAPES || names.size() > CsvRow.MAX_CELLS) {
            shapes.clear();
        }
        return shapes.computeIfAbsent(names, shape -> new Columns(shape, out.options));
    }

    private void fillDraft(ObjectNode record, Columns columns) {
        Draft draft = out.draft.clear();
        JsonNode text = field(record, columns, Role.TEXT);
        draft.set(Field.TEXT, text.isTextual() ? text.textValue() : "");
        out.id(scalar(field(record, columns, Role.ID)));
        JsonNode date = field(record, columns, Role.DATE);
        out.date(
                date.isDouble() && Double.isFinite(date.doubleValue())
                        ? date.decimalValue().toPlainString()
                        : scalar(date));
        draft.set(Field.AUTHOR, scalar(field(record, columns, Role.AUTHOR)));
        draft.set(Field.LANG, scalar(field(record, columns, Role.LANG)));
        draft.set(Field.LABEL, scalar(field(record, columns, Role.LABEL)));
        if (columns.kept().length > 0) {
            ObjectNode kept = record.objectNode();
            for (int index : columns.kept()) {
                kept.set(columns.names().get(index), record.get(columns.names().get(index)));
            }
            out.keep(kept);
        }
    }

    private static JsonNode field(ObjectNode record, Columns columns, Role role) {
        return columns.of(role) == Columns.NONE
                ? MissingNode.getInstance()
                : record.path(columns.names().get(columns.of(role)));
    }

    /** A string, number or truth value as text. Null, and the NaN that pandas writes for it, are nothing. */
    static String scalar(JsonNode node) {
        return node.isNull() || (node.isDouble() && Double.isNaN(node.doubleValue()))
                ? ""
                : node.asText().strip();
    }
}
