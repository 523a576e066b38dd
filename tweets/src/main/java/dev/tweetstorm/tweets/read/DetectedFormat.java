package dev.tweetstorm.tweets.read;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import java.time.DateTimeException;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What was detected about a file, from its first record that has a post, for display. Only one thread may use it. */
public final class DetectedFormat {
    /** This says how many records are searched for a date field that is not used. */
    private static final int LOOKED_AT = 50;

    private final Map<Role, String> fields = new EnumMap<>(Role.class);
    private List<String> containers = List.of();
    private List<String> leftOver = List.of();
    private String format = "";
    private @Nullable List<String> unseen;
    private int records;
    private List<String> unusedDates = List.of();
    private @Nullable String dateFault;
    private boolean isAmbiguous;
    private long dates;
    private long badDates;

    public void enter(List<String> around) {
        containers = format.isEmpty() ? around : containers;
        records = 0;
    }

    boolean wantsMore() {
        return records < LOOKED_AT;
    }

    /** @param used by role, the field that has it, which may be a path, or several joined by "and" */
    void saw(
            String name,
            Map<Role, String> used,
            List<String> names,
            UnaryOperator<String> values,
            ReadOptions options) {
        records++;
        if (format.isEmpty()) {
            format = name;
            fields.putAll(used);
            Set<String> taken = used.values().stream()
                    .flatMap(field -> Stream.of(field.split(" and ", -1)))
                    .flatMap(field -> Stream.of(field, StringUtils.substringBefore(field, ".")))
                    .collect(toSet());
            leftOver = names.stream()
                    .filter(each -> !each.isEmpty() && !taken.contains(each))
                    .toList();
        }
        if (unusedDates.isEmpty()
                && !used.containsKey(Role.DATE)
                && !options.columns().containsKey(Role.DATE)) {
            unusedDates = names.stream()
                    .filter(each -> !used.containsValue(each)
                            && Dates.isDate(each, values.apply(each).strip()))
                    .toList();
        }
    }

    /** Returns the names that the user gave and that no record has had so far. */
    public List<String> unseen(ReadOptions options) {
        if (unseen == null) {
            unseen = options.named();
        }
        return unseen;
    }

    void found(String name) {
        if (unseen != null && unseen.contains(name)) {
            unseen = unseen.stream().filter(each -> !each.equals(name)).toList();
        }
    }

    void dated() {
        dates++;
    }

    void undated(String place, DateTimeException fault) {
        badDates++;
        if (dateFault == null || (!isAmbiguous && fault instanceof Dates.Ambiguous)) {
            isAmbiguous = fault instanceof Dates.Ambiguous;
            dateFault = place + ": " + fault.getMessage()
                    + (isAmbiguous
                            ? ""
                            : "; name another column with --date-column, or give --date-column none to go without dates");
        }
    }

    public boolean hasDates() {
        return dates + badDates > 0 || fields.containsKey(Role.DATE);
    }

    /** Returns why its posts would be stored under wrong times, if so. One date in a hundred may be unreadable and rejected. */
    public Optional<String> dateProblem(String file) {
        if (unusedDates.size() > 1) {
            return Optional.of(file + ": any of '" + String.join("', '", unusedDates)
                    + "' could be the time of a post, and none is used; choose one with --date-column,"
                    + " or give --date-column none to go without dates");
        }
        if (!unusedDates.isEmpty()) {
            String unusedDate = unusedDates.get(0);
            return Optional.of(file + ": '" + unusedDate + "' looks like a date, and is not used; give --date-column '"
                    + unusedDate + "', or --date-column none to go without dates");
        }
        return Optional.ofNullable(dateFault).filter(fault -> isAmbiguous || 100 * badDates > dates);
    }

    /** Returns whether the dates cannot be read without a flag. */
    public boolean needsFlag() {
        return !unusedDates.isEmpty() || isAmbiguous;
    }

    public List<String> containers() {
        return containers;
    }

    /** Returns the format's name, which is empty if the file has no post. */
    public String format() {
        return format;
    }

    public Map<Role, String> fields() {
        return fields;
    }

    public List<String> leftOver() {
        return leftOver;
    }

    public static String word(Role role) {
        return role == Role.DATE ? "time" : role == Role.LANG ? "language" : role.word();
    }

    /** Describes the format and the fields in one line. */
    public String describe() {
        return format + containers.stream().reduce("", (inner, outer) -> " in " + outer + inner) + "; "
                + fields.entrySet().stream()
                        .map(each -> word(each.getKey()) + " from " + each.getValue())
                        .collect(joining(", "))
                + (fields.containsKey(Role.DATE) ? "" : ", no time")
                + (leftOver.isEmpty()
                        ? ""
                        : "; left over: " + String.join(", ", leftOver.subList(0, Math.min(4, leftOver.size())))
                                + (leftOver.size() > 4 ? " and " + (leftOver.size() - 4) + " more" : ""));
    }
}
