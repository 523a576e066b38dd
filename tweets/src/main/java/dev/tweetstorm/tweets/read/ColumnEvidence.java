package dev.tweetstorm.tweets.read;

import dev.tweetstorm.tweets.faults.UserException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.math.NumberUtils;

/** Judges a file's columns by what its first rows hold. A column that a flag names is never replaced, and one with a usual name only if it cannot be right. */
final class ColumnEvidence {
    /** Fewer rows than this do not show that an id belongs to something other than the post. */
    private static final int ENOUGH_ROWS = 4;

    /** A column with one of these words in its name has the address of another post. */
    private static final Set<String> OF_ANOTHER_POST = Set.of(
            "to",
            "reply",
            "replied",
            "parent",
            "root",
            "quote",
            "quoted",
            "retweet",
            "retweeted",
            "repost",
            "reposted",
            "original",
            "source",
            "media",
            "expanded",
            "urls",
            "links",
            "pinned",
            "conversation",
            "thread",
            "input");

    private final Sample sample;
    private final Columns byNames;
    private final ReadOptions options;
    private final Map<Role, String> chosen = new EnumMap<>(Role.class);
    private final List<String> notices = new ArrayList<>();
    private List<String> texts = List.of();

    private ColumnEvidence(Sample sample, Columns byNames, ReadOptions options) {
        this.sample = sample;
        this.byNames = byNames;
        this.options = options;
    }

    /** @throws UserException if the only column that is named like a text holds counts */
    static Findings of(Sample sample, Columns byNames, Records out) {
        // Our own output loads again as it was written.
        boolean isExact = hasOnlyOwnNames(sample) && sample.names().containsAll(List.of("text", "sentiment", "score"));
        if (sample.rows().isEmpty() || isExact || byNames.format().equals(TableFormat.SENTIMENT140)) {
            return Findings.NONE;
        }
        if (!byNames.format().equals(TableFormat.PLAIN)) {
            TextEscaping escaping = TextEscaping.of(sample.filled(byNames.of(Role.TEXT)), false);
            return escaping == TextEscaping.JSON
                    ? new Findings(Map.of(), "", false, escaping, Optional.empty(), List.of())
                    : Findings.NONE;
        }
        return new ColumnEvidence(sample, byNames, out.options).judge(out.source());
    }

    private Findings judge(String source) {
        int text = choose(Role.TEXT, text(source));
        texts = sample.column(text);
        int address = address();
        List<Optional<PostAddress>> addresses =
                sample.column(address).stream().map(PostAddress::parse).toList();
        int id = choose(Role.ID, id(addresses));
        List<String> idCells = sample.column(id);
        List<String> ids = IntStream.range(0, texts.size())
                .mapToObj(row -> addresses.get(row).map(PostAddress::id).orElse(DamagedIds.unquoted(idCells.get(row))))
                .toList();
        List<String> handles = addresses.stream()
                .map(each -> each.filter(PostAddress::hasHandle)
                        .map(PostAddress::author)
                        .orElse(""))
                .toList();
        int author = choose(Role.AUTHOR, author(handles));
        if (!isGiven(Role.AUTHOR) && !hasUsualAuthor() && sample.mostly(author, cell -> cell.startsWith("@"))) {
            chosen.put(Role.AUTHOR, name(author));
        }
        boolean authorIsInAddress = !isGiven(Role.AUTHOR)
                && !hasUsualAuthor()
                && 2 * agreeing(author, handles)
                        < handles.stream().filter(each -> !each.isEmpty()).count();
        if (byNames.of(Role.URL) == Columns.NONE && sample.mostly(address, cell -> cell.startsWith("http"))) {
            choose(Role.URL, address);
        }
        ReadOptions.DateOrder order = options.times().order();
        int time = choose(Role.DATE, TimeColumns.choose(sample, byNames, ids, order));
        Optional<TweetClock> clock = TweetClock.of(TimeColumns.cells(sample, byNames, time), ids, order);
        boolean needsAddress =
                authorIsInAddress || idCells.contains("") || (author == Columns.NONE && !isGiven(Role.AUTHOR));
        // A table whose usual names give all of a post is stored as it is written, and keeps the fastest reading.
        boolean areTweets = addresses.stream().flatMap(Optional::stream).anyMatch(PostAddress::isTweet)
                && (needsAddress || chosen.containsKey(Role.ID));
        TextEscaping escaping = TextEscaping.of(sample.filled(text), areTweets);
        return new Findings(
                chosen,
                needsAddress ? name(address) : "",
                authorIsInAddress,
                hasOnlyOwnNames(sample) && escaping == TextEscaping.HTML ? TextEscaping.NONE : escaping,
                clock,
                notices);
    }

    /** Such a file may be one that we wrote, whose texts must load again as they are. */
    private static boolean hasOnlyOwnNames(Sample sample) {
        return TableFormat.hasOnlyOwnNames(
                sample.names().stream().map(Role::normal).toList());
    }

    private boolean isGiven(Role role) {
        return options.columns().containsKey(role);
    }

    private String name(int place) {
        return place == Columns.NONE ? "" : sample.names().get(place);
    }

    /** Gives the role to a column unless a flag has given it to another, and returns the column that has it. */
    private int choose(Role role, int place) {
        if (isGiven(role) || place == byNames.of(role)) {
            return byNames.of(role);
        }
        chosen.put(role, name(place));
        return place;
    }

    private int text(String source) {
        int usual = byNames.of(Role.TEXT);
        if (isGiven(Role.TEXT) || sample.rows().size() < 2 || hasWords(usual)) {
            return usual;
        }
        Optional<Integer> other =
                sample.candidates(Role.TEXT).stream().filter(this::hasWords).findFirst();
        if (other.isEmpty()
                && Role.normal(name(usual)).equals("tweets")
                && !sample.filled(usual).isEmpty()) {
            throw new UserException(
                    source + ": '" + name(usual) + "' holds numbers; name the column of the texts with "
                            + Role.TEXT.flag(),
                    new TweetReader.NoPosts());
        }
        return other.orElse(usual);
    }

    private boolean hasWords(int place) {
        return sample.filled(place).stream().anyMatch(cell -> !NumberUtils.isParsable(cell));
    }

    /** Returns the column with each post's own address. A link that a post shares, or the video that it comments on, is not one. */
    private int address() {
        int usual = byNames.of(Role.URL);
        return Stream.concat(
                        Stream.of(usual),
                        IntStream.range(
                                        0,
                                        isGiven(Role.URL) ? 0 : sample.names().size())
                                .filter(place -> !texts.equals(sample.column(place))
                                        && Collections.disjoint(NameParts.of(name(place)), OF_ANOTHER_POST)
                                        && sample.mostly(place, ColumnEvidence::isAddress))
                                .boxed())
                .filter(place ->
                        identifiesPosts(place) && sample.filled(place).stream().anyMatch(ColumnEvidence::isAddress))
                .findFirst()
                .orElse(Columns.NONE);
    }

    private static boolean isAddress(String cell) {
        return PostAddress.parse(cell).isPresent();
    }

    private int id(List<Optional<PostAddress>> addresses) {
        int usual = byNames.of(Role.ID);
        List<String> filled = sample.filled(usual);
        boolean isShared = filled.size() >= ENOUGH_ROWS
                && filled.stream().noneMatch(id -> DamagedIds.isRounded(id) || DamagedIds.endsInZeros(id))
                && 2 * filled.stream().distinct().count() <= distinctPosts(usual);
        List<String> cells = sample.column(usual);
        // A network's table has a row, with an id of its own, for each mention in a post.
        boolean numbersRows = IntStream.range(0, cells.size())
                                .filter(row -> addresses.get(row).isPresent())
                                .mapToObj(row -> List.of(addresses.get(row), cells.get(row)))
                                .distinct()
                                .count()
                        > addresses.stream()
                                        .flatMap(Optional::stream)
                                        .distinct()
                                        .count()
                                * 11
                                / 10
                && filled.stream().allMatch(id -> id.length() < DamagedIds.LONG_ID && StringUtils.isNumeric(id));
        if (isGiven(Role.ID) || byNames.isAmbiguous(Role.ID) || (!filled.isEmpty() && !isShared && !numbersRows)) {
            return usual;
        }
        boolean hasAddresses = addresses.stream().anyMatch(Optional::isPresent);
        // A column that is only empty so far keeps the role if nothing else can have it.
        int other = sample.candidates(Role.ID).stream()
                .filter(place -> place != usual && identifiesPosts(place))
                .findFirst()
                .orElse(filled.isEmpty() && !hasAddresses ? usual : Columns.NONE);
        if (!filled.isEmpty()) {
            notices.add((isShared ? "different posts share a value of '" : "one post has several values of '")
                    + name(usual) + "', so the ids come from "
                    + (other != Columns.NONE
                            ? "'" + name(other) + "'"
                            : hasAddresses ? "the posts' addresses" : "each post's place and text")
                    + "; " + Role.ID.flag() + " chooses another column");
        }
        return other;
    }

    /** Returns whether nearly every post has a value in this column, and one that no other text has. */
    private boolean identifiesPosts(int place) {
        List<String> filled = sample.filled(place);
        return !filled.isEmpty()
                && 10L * filled.size()
                        >= 9 * texts.stream().filter(text -> !text.isEmpty()).count()
                && 10 * filled.stream().distinct().count() >= 9 * distinctPosts(place);
    }

    /** Counts the different pairs of a text and a value in this column. */
    private long distinctPosts(int place) {
        List<String> cells = sample.column(place);
        return IntStream.range(0, cells.size())
                .filter(row -> !cells.get(row).isEmpty())
                .mapToObj(row -> List.of(cells.get(row), texts.get(row)))
                .distinct()
                .count();
    }

    private boolean hasUsualAuthor() {
        int usual = byNames.of(Role.AUTHOR);
        return Role.AUTHOR.rank(Role.normal(name(usual))) >= 0
                && !sample.filled(usual).isEmpty();
    }

    private int author(List<String> handles) {
        return hasUsualAuthor()
                ? byNames.of(Role.AUTHOR)
                : sample.candidates(Role.AUTHOR).stream()
                        .filter(place -> sample.mostly(place, ColumnEvidence::mayBeAName))
                        .max(Comparator.comparingLong(place -> agreeing(place, handles)))
                        .orElse(
                                sample.filled(byNames.of(Role.AUTHOR)).isEmpty()
                                        ? byNames.of(Role.AUTHOR)
                                        : Columns.NONE);
    }

    private static boolean mayBeAName(String cell) {
        return !NumberUtils.isParsable(cell)
                && !cell.matches("(?i)true|false|https?://.*")
                && !Dates.looksLikeOne(cell);
    }

    /** Counts the rows in which a column has the author that the address names. */
    private long agreeing(int place, List<String> handles) {
        List<String> cells = sample.column(place);
        return IntStream.range(0, cells.size())
                .filter(row -> !handles.get(row).isEmpty()
                        && StringUtils.stripStart(cells.get(row), "@").equals(handles.get(row)))
                .count();
    }
}
