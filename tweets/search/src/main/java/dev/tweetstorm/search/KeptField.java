package dev.tweetstorm.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.read.Role;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.commons.lang3.StringUtils;

/** A kept field or an annotation, as a user names it. Letter case and the signs between its words do not count, and user.location reaches into an object. */
public final class KeptField {
    private static final JsonMapper JSON = new JsonMapper();

    private final String path;

    public KeptField(String name) {
        path = Role.normal(name);
    }

    /** Returns whether a name is one of these fields', or lies inside one. */
    public static boolean mayBeAmong(String name, Collection<String> kept) {
        return kept.stream()
                .map(Role::normal)
                .anyMatch(each -> each.equals(Role.normal(name))
                        || each.equals(Role.normal(StringUtils.substringBefore(name, '.'))));
    }

    /** Returns the field's plain values in a post, of which a list gives several. */
    public Stream<JsonNode> valuesIn(Searchable post) {
        List<JsonNode> labels = valuesIn(post.get(Field.ANNOTATIONS)).toList();
        return labels.isEmpty() ? valuesIn(post.get(Field.EXTRA)) : labels.stream();
    }

    private Stream<JsonNode> valuesIn(String json) {
        return json.isEmpty() ? Stream.empty() : valuesIn(Uncheck.get(() -> JSON.readTree(json)), path);
    }

    private static Stream<JsonNode> valuesIn(JsonNode value, String rest) {
        if (value.isArray()) {
            return value.valueStream().flatMap(item -> valuesIn(item, rest));
        }
        return rest.isEmpty()
                ? Stream.of(value).filter(each -> each.isValueNode() && !each.isNull())
                : value.propertyStream().flatMap(field -> {
                    String step = Role.normal(field.getKey());
                    return rest.startsWith(step)
                            ? valuesIn(field.getValue(), rest.substring(step.length()))
                            : Stream.empty();
                });
    }
}
