package dev.tweetstorm.tweets.read;

import java.util.Arrays;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Assigns roles to the names in a CSV header or a JSON object, and selects the fields that are kept. */
final class Columns {
    static final int NONE = -1;

    /** The prefix of a kept field's name in our own tables. */
    private static final String OWN_KEPT = "extra.";

    private static final Pattern TIME_OF_DAY = Pattern.compile("\\d\\d?:\\d\\d.{0,20}");
    private static final Pattern EPOCH = Pattern.compile("\\d{9,}");

    private final List<String> names;
    private final Map<String, Integer> places = new HashMap<>();
    private final TableFormat format;
    private final Findings findings;

    /** The column with the address that gives a post its id or its author. */
    private final int address;

    /** The columns with the time of day and the zone, if those are separate from the date. */
    private final int time;

    private final int zone;

    private final int[] byRole = new int[Role.values().length];
    private final int[] kept;
    private final Set<Role> ambiguous = EnumSet.noneOf(Role.class);
    private @Nullable String ambiguity;

    /** The column of targets is often named as one of labels can be. */
    private final int target;

    Columns(List<String> names, ReadOptions options) {
        this(names, null, options, Findings.NONE);
    }

    /** If {@code known} is null, the format is detected from the names. */
    Columns(List<String> names, @Nullable TableFormat known, ReadOptions options, Findings findings) {
        this.names = names;
        this.findings = findings;
        address = findings.address().isEmpty() ? NONE : names.indexOf(findings.address());
        List<String> normal = names.stream().map(Role::normal).toList();
        IntStream.range(0, normal.size()).forEach(place -> places.putIfAbsent(normal.get(place), place));
        format = known == null ? TableFormat.of(normal) : known;
        target = options.columns().containsKey(Role.TARGET)
                ? find(options.columns().get(Role.TARGET), normal)
                : NONE;
        for (Role role : Role.values()) {
            String given = options.columns().get(role);
            byRole[role.ordinal()] = role == Role.LABEL && !options.labelled()
                    ? NONE
                    : given == null ? best(role, normal) : find(given, normal);
        }
        // twint's created_at names its zone as the machine did, in any language.
        if (format.name().equals("twint") && !options.columns().containsKey(Role.DATE)) {
            byRole[Role.DATE.ordinal()] = place("date");
        }
        time = of(Role.DATE) == NONE || of(Role.DATE) == place("time") ? NONE : place("time");
        zone = time == NONE ? NONE : first(List.of("timezone", "tz"));
        // A Reddit post's url is that of the page which it is about.
        if (format.name().equals("Reddit") && !options.columns().containsKey(Role.URL)) {
            byRole[Role.URL.ordinal()] = place("permalink");
        }
        boolean isOwn = format.equals(TableFormat.OWN);
        IntStream named = options.keep().equals(ReadOptions.KEEP_ALL)
                ? IntStream.range(0, names.size()).filter(i -> !isOwn && i != of(Role.TEXT) && i != of(Role.ID))
                : options.keep().stream()
                        .filter(name -> !isOwn || !names.contains(OWN_KEPT + name))
                        .mapToInt(name -> find(name, normal));
        kept = IntStream.concat(
                        named,
                        IntStream.range(0, names.size())
                                .filter(i -> isOwn && names.get(i).startsWith(OWN_KEPT)))
                .filter(i -> i != NONE)
                .distinct()
                .toArray();
    }

    /** Returns the name under which a column is kept. */
    String keptName(int place) {
        String name = names.get(place);
        return name.isEmpty() || names.indexOf(name) < place
                ? "column" + (place + 1)
                : format.equals(TableFormat.OWN) && name.startsWith(OWN_KEPT)
                        ? name.substring(OWN_KEPT.length())
                        : name;
    }

    /** Returns the names to check for input that is left unread. Our own output has none. */
    List<String> unusedCandidates() {
        return format.equals(TableFormat.OWN) ? List.of() : names;
    }

    /** Returns whether a name that the user gave is here. */
    boolean has(String name) {
        return names.contains(name)
                || places.containsKey(Role.normal(name))
                || (format.equals(TableFormat.OWN) && names.contains(OWN_KEPT + name));
    }

    boolean isAmbiguous(Role role) {
        return ambiguous.contains(role);
    }

    int of(Role role) {
        return byRole[role.ordinal()];
    }

    TableFormat format() {
        return format;
    }

    /** Returns the index of a {@linkplain Role#normal normal} name, or {@link #NONE}. */
    int place(String name) {
        return places.getOrDefault(name, NONE);
    }

    private int first(List<String> wanted) {
        return wanted.stream()
                .mapToInt(this::place)
                .filter(place -> place != NONE)
                .findFirst()
                .orElse(NONE);
    }

    /** Returns whether each field is just its own cell. */
    boolean isPlain() {
        return time == NONE && format.equals(TableFormat.PLAIN) && address == NONE && isOneToOne();
    }

    int address() {
        return address;
    }

    /** Returns a row's time, which may be spread over three cells. A missing cell must be given as empty. */
    String date(IntFunction<String> cells) {
        String date = cells.apply(of(Role.DATE)).strip();
        if (time == NONE
                || date.isEmpty()
                || date.contains(":")
                || EPOCH.matcher(date).matches()
                || !TIME_OF_DAY.matcher(cells.apply(time).strip()).matches()) {
            return date;
        }
        String exact = cells.apply(place("createdat")).strip();
        String named = cells.apply(zone).strip();
        // A spreadsheet makes a number of an offset such as +0700.
        String offset =
                named.matches("0|[+-]?\\d{3,4}") ? String.format(Locale.ROOT, "%+05d", Integer.parseInt(named)) : named;
        return EPOCH.matcher(exact).matches()
                ? exact
                : (date + " " + cells.apply(time).strip() + " " + offset).strip();
    }

    /** Returns the names of each role's columns. */
    Map<Role, String> used() {
        Map<Role, String> used = new EnumMap<>(Role.class);
        Stream.of(Role.values()).filter(role -> of(role) != NONE).forEach(role -> used.put(role, names.get(of(role))));
        if (address != NONE) {
            used.putIfAbsent(Role.ID, names.get(address));
            if (findings.authorIsInAddress()) {
                used.put(Role.AUTHOR, names.get(address));
            }
            used.putIfAbsent(Role.AUTHOR, names.get(address));
        }
        if (time != NONE && !Role.normal(names.get(of(Role.DATE))).equals("createdat")) {
            used.merge(
                    Role.DATE,
                    names.get(time) + (zone == NONE ? "" : " and " + names.get(zone)),
                    (date, more) -> date + " and " + more);
        }
        if (format.name().equals("Reddit") && of(Role.TEXT) == place("title") && place("selftext") != NONE) {
            used.merge(Role.TEXT, names.get(place("selftext")), (title, more) -> title + " and " + more);
        }
        return used;
    }

    /** Returns whether no name plays two roles. */
    private boolean isOneToOne() {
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

    private int find(String name, List<String> normal) {
        return names.contains(name) ? names.indexOf(name) : normal.indexOf(Role.normal(name));
    }

    private int best(Role role, List<String> normal) {
        if (role == Role.TEXT && first(format.texts()) != NONE) {
            return first(format.texts());
        }
        String found = findings.columns().get(role);
        if (found != null && (found.isEmpty() || names.contains(found))) {
            return found.isEmpty() ? NONE : names.indexOf(found);
        }
        // An id or a time that fits only by its parts is taken only if a sample bears it out.
        boolean byParts = role != Role.ID && role != Role.DATE && !format.equals(TableFormat.OWN);
        int best = NONE;
        int rival = NONE;
        int bestRank = Integer.MAX_VALUE;
        for (int i = 0; i < normal.size(); i++) {
            int rank = i == target ? NONE : byParts ? role.fit(names.get(i)) : role.rank(normal.get(i));
            if (rank >= 0 && rank < bestRank) {
                best = i;
                bestRank = rank;
                rival = NONE;
            } else if (rank == bestRank) {
                rival = i;
            }
        }
        if (rival != NONE && EnumSet.of(Role.TEXT, Role.ID, Role.LABEL).contains(role)) {
            ambiguous.add(role);
            ambiguity = "both '" + names.get(best) + "' and '" + names.get(rival) + "' could be the " + role.word()
                    + "; choose one with " + role.flag();
        }
        return best;
    }
}
