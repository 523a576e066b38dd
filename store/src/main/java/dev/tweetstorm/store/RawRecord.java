package dev.tweetstorm.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.read.Role;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.text.StringEscapeUtils;

/** Finds the id and the author in the record of a dead letter, which may be JSON or a table's row, and need not be well formed. */
final class RawRecord {
    private static final Pattern MEMBER =
            Pattern.compile("\"([^\"\\\\]{1,40})\"\\s*:\\s*(\"(?:[^\"\\\\]++|\\\\.)*+\"|\\d++)");
    private static final Pattern SEPARATOR = Pattern.compile("[,;\\t|]");

    private RawRecord() {}

    static boolean isAbout(JsonNode letter, Filter filter) {
        String header = letter.path("header").asText();
        String record = letter.path("record").asText();
        boolean isJson = header.isEmpty() && record.matches("(?s)\\s*[{\\[].*");
        return (filter.ids.isEmpty()
                        || (isJson ? members(record, Role.ID) : cells(header, record, Role.ID))
                                .anyMatch(filter.ids::contains))
                && (filter.authors.isEmpty()
                        || (isJson ? members(record, Role.AUTHOR) : cells(header, record, Role.AUTHOR))
                                .map(Filter::author)
                                .anyMatch(filter.authors::contains));
    }

    /** Bluesky and Mastodon have names of their own for these. Of ids only the first counts, as later ones are those of other things. */
    private static Stream<String> members(String record, Role role) {
        return MEMBER.matcher(record)
                .results()
                .filter(member ->
                        role.fits(member.group(1)) || member.group(1).matches(role == Role.ID ? "uri" : "did|acct"))
                .limit(role == Role.ID ? 1 : Long.MAX_VALUE)
                .map(member -> StringEscapeUtils.unescapeJson(StringUtils.unwrap(member.group(2), '"')));
    }

    /** The text may have split the row wrongly, so the column is counted from both ends. With no header, any cell but a short number counts. */
    private static Stream<String> cells(String header, String record, Role role) {
        List<String> names = split(header);
        List<String> cells = split(record);
        return header.isEmpty()
                ? cells.stream().filter(cell -> !cell.matches("\\d{0,7}"))
                : IntStream.range(0, names.size())
                        .filter(column -> role.fits(names.get(column)))
                        .flatMap(column -> IntStream.of(column, column + cells.size() - names.size()))
                        .filter(column -> column >= 0 && column < cells.size())
                        .mapToObj(cells::get);
    }

    private static List<String> split(String line) {
        return Stream.of(SEPARATOR.split(line, -1))
                .map(cell -> StringUtils.strip(cell.strip(), "\""))
                .toList();
    }
}
