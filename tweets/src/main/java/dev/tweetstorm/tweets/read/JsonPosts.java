package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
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
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.PostIdentity;
import dev.tweetstorm.tweets.faults.Excerpt;
import dev.tweetstorm.tweets.read.networks.Post;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Parses one framed JSON value, and makes tweets of it. What a network's format does not settle is found by the fields' names. */
final class JsonPosts {
    static final String NOT_AN_OBJECT = "expected a JSON object, such as {\"id\": \"1\", \"text\": \"...\"}";

    private static final String NO_TEXT =
            "the record has no \"text\" that is a string and not empty; name another field with " + Role.TEXT.flag();
    private static final String TOO_DEEP = "the record nests past the limit of " + JsonScanner.MAX_DEPTH + " levels";
    private static final int REMEMBERED_SHAPES = 64;

    /** An id past this that is written with a point or an exponent has lost digits. */
    private static final double EXACT_DOUBLE = 0x1p53;

    static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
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

    private final NestedPosts lists = new NestedPosts(this::columnsOf);
    private final @Nullable Consumer<@Nullable JsonNode> sampler;

    JsonPosts(Records out) {
        this(out, null);
    }

    /** @param sampler is given each record that is read by its names, and null for each post in a network's format */
    JsonPosts(Records out, @Nullable Consumer<@Nullable JsonNode> sampler) {
        this.out = out;
        this.sampler = sampler;
    }

    /** Returns whether one of the first elements of an array, which start at {@code from}, is a post. */
    boolean startsWithPosts(String name, byte[] bytes, int from, int to) {
        try (JsonParser parser = JSON.createParser(bytes, from, to - from)) {
            parser.nextToken();
            for (int i = 0; i < NestedPosts.LOOKED_AT && parser.nextToken() == JsonToken.START_OBJECT; i++) {
                if (lists.isPost(name, JSON.readTree(parser))) {
                    return true;
                }
            }
            return false;
        } catch (IOException cutShort) {
            return false;
        }
    }

    /** Reads the record at {@code from} if it is plain and like the one before, and returns where it ends, or a negative number. */
    int readIfFlat(byte[] bytes, int from, int available) {
        return flat == null
                ? FlatJson.DECLINED
                : flat.read(bytes, from, Math.min(available, from + ChunkBuilder.MAX_RECORD_BYTES));
    }

    /** @param isListed whether it is an element of an array of posts that was found by its content */
    void read(byte[] bytes, int from, int to, boolean isListed) throws IOException {
        IOSupplier<byte[]> raw = () -> Arrays.copyOfRange(bytes, from, to);
        try {
            JsonNode record = JSON.readTree(bytes, from, to - from);
            flat = record.isObject() ? null : flat;
            if (isListed) {
                takeListed(record, 1);
            } else {
                take(record, raw, 0);
            }
        } catch (UncheckedIOException e) {
            reject(Cause.MALFORMED, "its payload is not valid JSON", raw.get());
        } catch (StreamConstraintsException e) {
            if (String.valueOf(e.getMessage()).contains("nesting")) {
                reject(Cause.TOO_DEEP, TOO_DEEP, raw.get());
            } else {
                reject(Cause.TOO_LARGE, "a number or a field name is too long", raw.get());
            }
        } catch (IOException e) {
            String why = e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.toString();
            reject(Cause.MALFORMED, "not valid JSON: " + Excerpt.of(why), raw.get());
        }
    }

    /** Rejects a record that has made no draft. */
    void reject(Cause cause, String message, byte[] raw) {
        out.reject(cause, message, identify(raw), raw);
    }

    /** Finds the id and the author in what can be read of a record, by the rules for a sound one. */
    PostIdentity identify(byte[] raw) {
        return BrokenJson.recover(new String(raw, 0, Math.min(raw.length, ChunkBuilder.MAX_RECORD_BYTES), UTF_8))
                .map(found -> found.isWhole()
                        ? identify(found.record(), 0)
                        : identify(found.record(), 0).inPart())
                .orElse(PostIdentity.UNKNOWN);
    }

    private PostIdentity identify(JsonNode record, int depth) {
        JsonFormat format = formatOf(record);
        List<Post> posts =
                format == null ? List.of(byNames(record)) : format.posts().apply(record);
        List<JsonNode> inner;
        try {
            inner = format == null ? List.of() : format.inner().apply(record);
        } catch (UncheckedIOException e) {
            return PostIdentity.UNKNOWN;
        }
        if (posts.size() + inner.size() != 1 || depth > JsonScanner.MAX_DEPTH) {
            return PostIdentity.UNKNOWN;
        }
        if (posts.isEmpty()) {
            return identify(inner.get(0), depth + 1);
        }
        Columns columns = columnsOf(posts.get(0).record());
        UnaryOperator<String> cells = name -> cell(posts.get(0).record(), columns, columns.place(name));
        begin(posts.get(0), columns);
        if (format == null) {
            columns.format().fixup().apply(out.draft, cells);
        }
        PostIdentity found = out.identity();
        return columns.isAmbiguous(Role.ID) && format == null ? new PostIdentity(null, found.author()) : found;
    }

    private static Post byNames(JsonNode record) {
        return new Post(record, "", "", "", "", "", Post.scalar(record.path("retweetOf")))
                .withFollowersOf(record.path(record.has("user") ? "user" : "author"));
    }

    private static String cell(JsonNode record, Columns columns, int place) {
        return place == Columns.NONE
                ? ""
                : Post.scalar(record.path(columns.names().get(place)));
    }

    /** Starts a draft with a post's id and author. */
    private Draft begin(Post post, Columns columns) {
        JsonNode record = post.record();
        Draft draft = out.begin();
        JsonNode id = field(record, columns, Role.ID);
        String address = cell(record, columns, columns.of(Role.URL));
        if (id.isDouble() && Double.isFinite(id.doubleValue()) && id.doubleValue() > EXACT_DOUBLE) {
            out.damagedId(id.asText(), address);
        } else {
            out.id(value(post.id(), record, columns, Role.ID), address);
        }
        draft.set(Field.AUTHOR, value(post.author(), record, columns, Role.AUTHOR));
        if (columns.address() != Columns.NONE) {
            out.address(cell(record, columns, columns.address()));
        }
        return draft;
    }

    /** @param raw what a dead letter keeps of it */
    private void take(JsonNode record, IOSupplier<byte[]> raw, int depth) throws IOException {
        if (depth > JsonScanner.MAX_DEPTH || !record.isObject()) {
            reject(record.isObject() ? Cause.TOO_DEEP : Cause.MALFORMED, NOT_AN_OBJECT, raw.get());
            return;
        }
        JsonFormat format = formatOf(record);
        if (format == null) {
            readByNames(record, raw, depth);
            return;
        }
        List<Post> posts = format.posts().apply(record);
        List<JsonNode> inner = format.inner().apply(record);
        // Many APIs put their answer under "data", as Twitter's does.
        if (format.kind() == JsonFormat.Kind.ENVELOPE
                && posts.size() == 1
                && posts.get(0).text().isEmpty()) {
            JsonNode wrapped = posts.get(0).record();
            List<JsonNode> listed = lists.insteadOf(field(wrapped, columnsOf(wrapped), Role.TEXT), wrapped);
            if (!listed.isEmpty()) {
                takeAll(listed, depth);
                return;
            }
        }
        if (posts.isEmpty() && inner.isEmpty()) {
            out.skip();
        }
        for (Post post : posts) {
            if (sampler != null) {
                sampler.accept(null);
            }
            add(post, format, posts.size() == 1 ? raw : () -> JSON.writeValueAsBytes(post.record()));
        }
        for (JsonNode each : inner) {
            take(each, inner.size() == 1 ? raw : () -> JSON.writeValueAsBytes(each), depth + 1);
        }
    }

    /** A chat's export lists its events and its pictures among its messages, so an element with no text is skipped. */
    private void takeListed(JsonNode element, int depth) throws IOException {
        if (element.isObject()
                && formatOf(element) == null
                && value("", element, columnsOf(element), Role.TEXT).isBlank()) {
            out.skip();
            takeAll(lists.repliesTo(element), depth);
        } else {
            take(element, () -> JSON.writeValueAsBytes(element), depth);
        }
    }

    private void takeAll(List<JsonNode> listed, int depth) throws IOException {
        for (JsonNode each : listed) {
            takeListed(each, depth + 1);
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

    private void readByNames(JsonNode record, IOSupplier<byte[]> raw, int depth) throws IOException {
        Columns columns = columnsOf(record);
        List<JsonNode> listed = lists.insteadOf(field(record, columns, Role.TEXT), record);
        if (!listed.isEmpty()) {
            takeAll(listed, depth);
            return;
        }
        if (sampler != null) {
            sampler.accept(record);
            out.skip();
            takeAll(lists.repliesTo(record), depth);
            return;
        }
        if (out.detected.wantsMore()) {
            lists.unreadIn(record)
                    .ifPresent(name -> out.noticeOnce(
                            "unread",
                            "this record has a text of its own, so it is one post, and those under '" + name
                                    + "' are not read"));
        }
        if (columns.ambiguity() != null) {
            reject(Cause.AMBIGUOUS, columns.ambiguity(), raw.get());
            return;
        }
        add(byNames(record), null, raw);
        takeAll(lists.repliesTo(record), depth);
        boolean plain = depth == 0
                && out.findings().escaping() == TextEscaping.NONE
                && !out.findings().columns().containsKey(Role.AUTHOR)
                && out.options.keep().isEmpty()
                && columns.kept().length == 0
                && !out.detected.wantsMore()
                && columns.isPlain()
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
        return shapes.computeIfAbsent(names, shape -> new Columns(shape, null, out.options, out.findings()));
    }

    private void detectFormat(Post post, @Nullable JsonFormat format, Columns columns) {
        Map<Role, String> used = new EnumMap<>(columns.used());
        used.putAll(format == null ? Map.of() : format.used());
        Role.COPIED.stream()
                .filter(role -> post.more().containsKey(role.field()))
                .forEach(role -> used.putIfAbsent(role, "the format's own fields"));
        used.putAll(out.options.columns());
        used.entrySet().removeIf(each -> each.getValue().equalsIgnoreCase(ReadOptions.NO_COLUMN));
        String tool = format == null ? columns.format().name() : format.name();
        out.detected.saw(
                tool.isEmpty() ? "JSON" : "JSON of " + tool,
                used,
                columns.unusedCandidates(),
                name -> Post.scalar(post.record().path(name)),
                out.options);
    }

    /** @param format null for a record that is read by its names */
    private void add(Post post, @Nullable JsonFormat format, IOSupplier<byte[]> raw) throws IOException {
        JsonNode record = post.record();
        Columns columns = columnsOf(record);
        IntFunction<String> cells = place -> cell(record, columns, place);
        Draft draft = begin(post, columns);
        boolean isMarkup = format != null
                && format.kind() == JsonFormat.Kind.MARKUP
                && !out.options.columns().containsKey(Role.TEXT);
        draft.set(Field.TEXT, isMarkup ? post.text() : value(post.text(), record, columns, Role.TEXT));
        if (format == null) {
            out.unescape();
        }
        boolean isByName = columns.of(Role.DATE) != Columns.NONE
                && (post.date().isEmpty() || out.options.columns().containsKey(Role.DATE));
        out.date(isByName ? columns.date(cells) : value(post.date(), record, columns, Role.DATE));
        for (Role role : Role.COPIED) {
            if (role != Role.AUTHOR) {

                String value = role.clean(value(post.get(role.field()), record, columns, role));
                if (!value.isEmpty()) {
                    draft.set(role.field(), value);
                }
            }
        }
        draft.set(Field.RETWEET_OF, post.retweetOf());
        if (format == null
                && columns.format().equals(TableFormat.OWN)
                && record.path("extra") instanceof ObjectNode own) {
            out.detected.unseen(out.options).stream().filter(own::has).forEach(out.detected::found);
            out.keep(kept(record, columns).setAll(own));
        } else if (!out.options.keep().isEmpty() || columns.kept().length > 0) {
            out.keep(kept(record, columns));
        }
        out.detected.unseen(out.options).stream()
                .filter(name -> columns.has(name) || !nested(record, name).isMissingNode())
                .forEach(out.detected::found);
        if (draft.has(Field.TEXT) && out.detected.wantsMore()) {
            detectFormat(post, format, columns);
        }
        if (format == null && !columns.format().fixup().apply(draft, name -> cells.apply(columns.place(name)))) {
            out.skip();
        } else if (!out.add()) {
            out.rejectDraft(NO_TEXT, raw.get());
        }
    }

    private ObjectNode kept(JsonNode record, Columns columns) {
        ObjectNode kept = JSON.createObjectNode();
        for (int index : columns.kept()) {
            JsonNode value = record.get(columns.names().get(index));
            // In our own tables, null stands for a field that the post does not have.
            if (!value.isNull() || !columns.format().equals(TableFormat.OWN)) {
                kept.set(columns.keptName(index), value);
            }
        }
        out.options.keep().stream()
                .filter(name -> !nested(record, name).isMissingNode())
                .forEach(name -> kept.set(name, nested(record, name)));
        return kept;
    }

    /** The field that the user has named, or else what the format says, or else the field with the usual name. */
    private String value(String known, JsonNode record, Columns columns, Role role) {
        if (!known.isEmpty() && !out.options.columns().containsKey(role)) {
            return known;
        }
        JsonNode field = field(record, columns, role);
        return role == Role.TEXT
                ? NestedPosts.text(field)
                : role == Role.AUTHOR
                        ? Post.handle(field)
                        : role == Role.LINKS && field.isArray() ? field.toString() : Post.scalar(field);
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
