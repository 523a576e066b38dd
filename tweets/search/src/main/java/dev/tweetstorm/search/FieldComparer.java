package dev.tweetstorm.search;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.tweetstorm.tweets.read.networks.Post;
import java.math.BigDecimal;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Compares a post's count or kept field with a query's value. A post that lacks the field fails every comparison. Only one thread may use it. */
final class FieldComparer {

    private final Query.Comparison comparison;
    private final Tokens tokens = new Tokens();
    private final KeptField kept;
    private final String folded;
    private final @Nullable BigDecimal number;

    FieldComparer(Query.Comparison comparison) {
        this.comparison = comparison;
        kept = new KeptField(comparison.name());
        folded = fold(comparison.value());
        number = Operators.isNumber(comparison.value()) ? new BigDecimal(comparison.value()) : null;
    }

    /** A post that has no such count may have a kept field of that name. */
    boolean holds(Searchable post) {
        String count = comparison.count() == null ? "" : post.get(comparison.count());
        return count.isEmpty() ? kept.valuesIn(post).anyMatch(this::holds) : holds(new TextNode(count));
    }

    private boolean holds(JsonNode value) {
        String text = Post.scalar(value);
        Query.Relation relation = comparison.relation();
        boolean areNumbers = number != null && Operators.isNumber(text);
        if (relation == Query.Relation.STARTS_WITH) {
            return fold(text).startsWith(folded);
        }
        if (relation == Query.Relation.EQUAL && !(areNumbers && value.isNumber())) {
            return fold(text).equals(folded);
        }
        // A day is compared with the start of a time that is written in the same way.
        if (!areNumbers && (number != null || !text.matches("(?s)\\d{4}-\\d\\d-\\d\\d.*"))) {
            return false;
        }
        int order = areNumbers
                ? new BigDecimal(text).compareTo(number)
                : text.substring(0, 10).compareTo(comparison.value());
        return switch (relation) {
            case AT_LEAST -> order >= 0;
            case AT_MOST -> order <= 0;
            case MORE -> order > 0;
            case LESS -> order < 0;
            case EQUAL, STARTS_WITH -> order == 0;
        };
    }

    private String fold(String text) {
        tokens.read(text);
        return tokens.links().isEmpty()
                ? tokens.text(0, tokens.size())
                : text.strip().toLowerCase(Locale.ROOT);
    }
}
