package dev.tweetstorm.spouts.x;

import static java.util.stream.Collectors.joining;

import dev.tweetstorm.search.Query;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Says a query with X's operators. Where those cannot, it says a wider one. */
final class RuleWriter {
    /** A search takes a query of this length, and the stream a longer one. */
    static final int LONGEST = 512;

    private final Map<String, Query> topics;
    private final Set<String> unsaid = new LinkedHashSet<>();

    /**
     * @param rules a post that matches the query matches one of them. There are none if X cannot look for it
     * @param unsaid the terms that they leave out
     */
    record Result(List<String> rules, List<String> unsaid) {}

    /** Alternatives, each of which X accepts alone if it has a word or an account. */
    private record Part(List<String> alternatives, boolean standsAlone) {
        String inConjunction() {
            return alternatives.size() == 1 ? alternatives.get(0) : "(" + anyOf(alternatives) + ")";
        }
    }

    private RuleWriter(Map<String, Query> topics) {
        this.topics = topics;
    }

    /** @param topics the queries that {@code topic:} can refer to */
    static Result write(Query query, Map<String, Query> topics) {
        RuleWriter writer = new RuleWriter(topics);
        return new Result(
                writer.say(query, false)
                        .filter(Part::standsAlone)
                        .map(part -> packed(part.alternatives))
                        .orElse(List.of()),
                List.copyOf(writer.unsaid));
    }

    /** Joins alternatives into as few as are not too long. */
    static List<String> packed(List<String> alternatives) {
        return packed(alternatives, LONGEST);
    }

    private static List<String> packed(List<String> alternatives, int longest) {
        List<String> packed = new ArrayList<>();
        List<String> open = new ArrayList<>();
        for (String each : alternatives) {
            open.add(each);
            if (open.size() > 1 && anyOf(open).length() > longest) {
                packed.add(anyOf(open.subList(0, open.size() - 1)));
                open = new ArrayList<>(List.of(each));
            }
        }
        return open.isEmpty()
                ? packed
                : Stream.concat(packed.stream(), Stream.of(anyOf(open))).toList();
    }

    /** X binds a space more tightly than OR, so the alternatives need no parentheses. */
    private static String anyOf(List<String> alternatives) {
        return String.join(" OR ", alternatives);
    }

    /** X cannot negate a group, so a negation is moved down to the terms. The result is empty if any post could match. */
    private Optional<Part> say(Query query, boolean isNegated) {
        if (query instanceof Query.Not not) {
            return say(not.part(), !isNegated);
        }
        if (query instanceof Query.And all) {
            return join(all.parts(), isNegated, !isNegated);
        }
        if (query instanceof Query.Or any) {
            return join(any.parts(), isNegated, isNegated);
        }
        if (query instanceof Query.Attribute other
                && other.key() == Query.Key.TOPIC
                && topics.containsKey(other.value())) {
            return say(topics.get(other.value()), isNegated);
        }
        Optional<Part> term = term(query);
        if (term.isEmpty()) {
            unsaid.add(query.toString());
            return query instanceof Query.Near near && !isNegated
                    ? join(List.of(near.left(), near.right()), false, true)
                    : Optional.empty();
        }
        return isNegated ? term.map(part -> new Part(List.of("-" + part.inConjunction()), false)) : term;
    }

    private Optional<Part> join(List<Query> queries, boolean isNegated, boolean mustAllHold) {
        List<Part> parts =
                queries.stream().flatMap(each -> say(each, isNegated).stream()).toList();
        if (parts.isEmpty() || (!mustAllHold && parts.size() < queries.size())) {
            return Optional.empty();
        }
        if (parts.size() == 1) {
            return Optional.of(parts.get(0));
        }
        return Optional.of(
                mustAllHold
                        ? new Part(allOf(parts), parts.stream().anyMatch(Part::standsAlone))
                        : new Part(
                                parts.stream()
                                        .flatMap(part -> part.alternatives.stream())
                                        .toList(),
                                parts.stream().allMatch(Part::standsAlone)));
    }

    /** If the conjunction is too long, its longest group is shared out among several. */
    private static List<String> allOf(List<Part> parts) {
        String whole = parts.stream().map(Part::inConjunction).collect(joining(" "));
        Part longest = Collections.max(
                parts,
                Comparator.comparing(part ->
                        part.alternatives.size() > 1 ? part.inConjunction().length() : 0));
        String rest = parts.stream()
                .filter(part -> !part.equals(longest))
                .map(Part::inConjunction)
                .collect(joining(" "));
        int room = LONGEST - rest.length() - "() ".length();
        return whole.length() <= LONGEST || longest.alternatives.size() == 1 || room < LONGEST / 4
                ? List.of(whole)
                : packed(longest.alternatives, room).stream()
                        .map(some -> "(" + some + ") " + rest)
                        .toList();
    }

    private static Optional<Part> term(Query query) {
        if (query instanceof Query.Phrase phrase && phrase.words().stream().noneMatch(Query.Word::isPrefix)) {
            String text = phrase.words().stream().map(Query.Word::text).collect(joining(" "));
            return single(text.matches("(?U)(?!(?i)(AND|OR)$)([#@$]?\\w+|\\p{So})") ? text : quoted(text), true);
        }
        if (!(query instanceof Query.Attribute attribute)) {
            return Optional.empty();
        }
        return switch (attribute.key()) {
            case FROM, TO ->
                single(attribute.toString(), true)
                        .filter(any -> attribute.value().matches("\\w{1,19}"));
            case URL -> single("url:" + quoted(attribute.value()), true);
            case LANG ->
                single(attribute.toString(), false)
                        .filter(any -> attribute.value().matches("[a-z]{2}"));
            case HAS, IS ->
                single(attribute.toString(), false)
                        .filter(any -> Set.of(Query.Attribute.RETWEET, Query.Attribute.REPLY, Query.Attribute.LINKS)
                                .contains(attribute));
            case TOPIC, SENTIMENT -> Optional.empty();
        };
    }

    private static Optional<Part> single(String term, boolean standsAlone) {
        return Optional.of(new Part(List.of(term), standsAlone));
    }

    private static String quoted(String text) {
        return '"' + text.replaceAll("[\\\\\"]", "\\\\$0") + '"';
    }
}
