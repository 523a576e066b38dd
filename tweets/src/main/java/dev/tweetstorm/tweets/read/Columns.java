package dev.tweetstorm.tweets.read;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which of a list of names plays which role, and which are kept. CSV headers and JSON objects share it. */
final class Columns {
    static final int NONE = -1;

    private final List<String> names;
    private final int[] byRole = new int[Role.values().length];
    private final int[] kept;
    private @Nullable String ambiguity;

    Columns(List<String> names, ReadOptions options) {
        this.names = names;
        List<String> normal = names.stream().map(Role::normal).toList();
        for (Role role : Role.values()) {
            String given = options.columns().get(role);
            byRole[role.ordinal()] = role == Role.LABEL && !options.labelled()
                    ? NONE
                    : given == null ? best(role, normal) : find(given, normal);
        }
        kept = options.keep().equals(ReadOptions.KEEP_ALL)
                ? IntStream.range(0, names.size())
                        .filter(i -> i != of(Role.TEXT) && i != of(Role.ID))
                        .toArray()
                : options.keep().stream()
                        .mapToInt(name -> find(name, normal))
                        .filter(i -> i != NONE)
                        .distinct()
                        .toArray();
    }

    int of(Role role) {
        return byRole[role.ordinal()];
    }

    /** Whether no name plays two roles. */
    boolean isOneToOne() {
        int[] used = Arrays.stream(byRole).filter(index -> index != NONE).toArray();
        return Arrays.stream(used).distinct().count() == used.length;
    }

    int[] kept() {
        return kept;
    }

    List<String> names() {
        return names;
    }

    /** Says which names compete for the text, the id or the label, if any do. */
    @Nullable
    String ambiguity() {
        return ambiguity;
    }

    /** The names that the user gave and that are not here. */
    List<String> missing(ReadOptions options) {
        List<String> normal = names.stream().map(Role::normal).toList();
        return Stream.concat(
                        options.columns().values().stream(),
                        options.required().stream().filter(name -> !ReadOptions.KEEP_ALL.contains(name)))
                .filter(name -> find(name, normal) == NONE)
                .toList();
    }

    private int find(String name, List<String> normal) {
        return names.contains(name) ? names.indexOf(name) : normal.indexOf(Role.normal(name));
    }

    private int best(Role role, List<String> normal) {
        int best = NONE;
        int rival = NONE;
        int bestRank = Integer.MAX_VALUE;
        for (int i = 0; i < normal.size(); i++) {
            int rank = role.rank(normal.get(i));
            if (rank >= 0 && rank < bestRank) {
                best = i;
                bestRank = rank;
                rival = NONE;
            } else if (rank == bestRank) {
                rival = i;
            }
        }
        if (rival != NONE && EnumSet.of(Role.TEXT, Role.ID, Role.LABEL).contains(role)) {
            ambiguity = "both '" + names.get(best) + "' and '" + names.get(rival) + "' could be the " + role.word()
                    + "; choose one with " + role.flag();
        }
        return best;
    }
}
