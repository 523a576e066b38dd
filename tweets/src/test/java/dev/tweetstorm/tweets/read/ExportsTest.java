package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.read.files.TweetFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Columns are chosen by their content too. The files are model-written. In the inputs, ' stands for a double quote and | for a line's end. */
class ExportsTest {
    private static final Path EXPORTS = Path.of("src/test/resources/exports");

    private static String input(String text) {
        return text.replace('\'', '"').replace('|', '\n');
    }

    private static Read read(byte[] file) {
        return Read.of(new ByteArrayInputStream(file), ReadOptions.DEFAULTS);
    }

    /** Describes the different posts, each as its id, author, language and time. An id that we have made is a question mark. */
    private static String posts(Read read) {
        assertThat(read.letters()).isEmpty();
        return IntStream.range(0, read.texts().size())
                .mapToObj(row -> String.join(
                        ",",
                        read.all(Field.ID).get(row),
                        read.all(Field.AUTHOR).get(row),
                        read.all(Field.LANG).get(row),
                        read.times().get(row)))
                .distinct()
                .map(post -> post.replaceFirst("^\\p{XDigit}{32}", "?"))
                .collect(joining(" "));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            meltwater.csv => 1896815135159345729,fernwick,en,2025-03-04T06:49:00Z 1896894684329009729,maplejo,fr,2025-03-04T12:05:00Z 1897021901763633729,tindra,tr,2025-03-04T20:30:00Z 1897048153912369729,oskarel,Unknown,2025-03-04T22:15:00Z
            nodexl.csv => 1896815135159345729,fernwick,,2025-03-24T06:49:00Z 1896894684329009729,maplejo,,2025-03-24T12:05:00Z
            crowdtangle.csv => ?,zorviafans,,2021-07-05T16:02:45Z ?,teacorner,,2021-07-06T07:10:00Z
            reviews-two-dates.csv => 1,,,2021-04-02T00:00:00Z 2,,,2023-08-19T00:00:00Z 3,,,2025-01-30T00:00:00Z
            tiktok-apify.csv => 7400000000000000123,fernwick,en,2025-03-04T06:49:04Z 7400000000000000457,maplejo,en,2025-03-04T12:05:10Z
            open-measures.csv => 7000000000000000123,fernwick,,2025-03-04T06:49:04Z
            video-id-comments.csv => ?,,, ?,,, ?,,, ?,,,
            telegram.json => 2,Fern,,2025-03-04T06:49:04Z 3,Jo,,2025-03-04T12:05:10Z
            discord.json => 1300000000000000011,fernwick,,2025-03-04T06:49:04.100Z 1300000000000000012,maplejo,,2025-03-04T12:05:10Z
            tiktok-comments.json => 7401,fernwick,,2025-03-04T06:49:04Z 7402,maplejo,,2025-03-04T06:49:04Z 7403,tindra,,2025-03-04T06:49:04Z
            """)
    void anExportGivesItsPosts(String file, String expected) throws IOException {
        assertThat(posts(read(Files.readAllBytes(EXPORTS.resolve(file))))).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"nodexl.csv", "crowdtangle.csv", "reviews-two-dates.csv", "tiktok-apify.csv"})
    void separatorsLetterCaseAndEncodingMakeNoDifference(String file) throws IOException {
        String table =
                Files.readString(EXPORTS.resolve(file)).replace("\uFEFF", "").replace("&amp;", "and");
        String expected = posts(Read.of(table));
        int body = table.indexOf('\n', file.equals("nodexl.csv") ? table.indexOf('\n') + 1 : 0);
        String header = table.substring(0, body);
        for (String variant : List.of(
                table.replace(',', ';'),
                table.replace(',', '\t'),
                header.toUpperCase(Locale.ROOT) + table.substring(body),
                header.toLowerCase(Locale.ROOT).replace(' ', '_') + table.substring(body))) {
            assertThat(posts(Read.of(variant))).as(variant).isEqualTo(expected);
        }
        assertThat(posts(read(("\uFEFF" + table).getBytes(UTF_16BE)))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            nodexl.csv => @zorvia & @quillo & @brindle all sell dreadful kettles
            telegram.json => Mine is broken already
            youtube-html.csv => I don't like this kettle||https://example.com/k
            twarc-escaped.csv => I don’t like it|awful 😡
            """)
    void anExportsTextIsAsItsAuthorWroteIt(String file, String text) throws IOException {
        assertThat(read(Files.readAllBytes(EXPORTS.resolve(file))).texts()).contains(text.replace('|', '\n'));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            ID,Tweet,Page|3,a,https://x.com/bo/status/11|4,a,https://x.com/bo/status/11|5,b,https://x.com/al/status/12 => 11,bo,, 12,al,,
            id,text,url|3,a,https://x.com/bo/status/11|4,b,https://x.com/al/status/12 => 3,bo,, 4,al,,
            text,quoted_url|a,https://x.com/bo/status/11 => ?,,,
            text,cid,videoWebUrl|a,1,https://www.tiktok.com/@bo/video/7|b,2,https://www.tiktok.com/@bo/video/7 => 1,,, 2,,,
            cid,uri,url,text,user_handle|c,at://did:plc:a/app.bsky.feed.post/k,https://bsky.app/profile/bo.example/post/k,a,bo.example => at://did:plc:a/app.bsky.feed.post/k,bo.example,,
            post_id,comment_id,text|p,1,a|p,2,b|p,3,c|p,4,d => 1,,, 2,,, 3,,, 4,,,
            text,Twitter Id,user_review,from|a,77,fine,2 => ?,,,
            text,Influencer,Language|a,@bo,Chinese (Simplified) => ?,bo,zh,
            text,created_at,user_created_at|a,2024-03-05T10:00:00Z,2011-01-01|b,2024-03-05T10:00:01Z,2019-01-01 => ?,,,2024-03-05T10:00:00Z ?,,,2024-03-05T10:00:01Z
            text,date,timestamp|a,2024-03-05 08:00,2024-03-05 12:00|b,2024-03-05 11:00,2024-03-05 12:00 => ?,,,2024-03-05T08:00:00Z ?,,,2024-03-05T11:00:00Z
            text,date|a,'Jan 29, 2020 @ 05:33:50.000' => ?,,,2020-01-29T05:33:50Z
            id,text,date|1896815135159345729,a,04/03/2025 09:49 => 1896815135159345729,,,2025-03-04T06:49:00Z
            {'id':1,'text':'a','authorMeta':{'name':'bo'},'hashtags':[{'text':'b'}]} => 1,bo,,
            {'data':{'comments':[{'id':1,'text':'a'},{'id':2,'text':'b'}]}} => 1,,, 2,,,
            {'Tweets':[{'id':1,'text':'a'},{'id':2,'text':'b'}]} => 1,,, 2,,,
            """)
    void aColumnIsJudgedByWhatItHolds(String file, String expected) {
        assertThat(posts(Read.of(input(file)))).isEqualTo(expected);
    }

    @Test
    void aFooterDoesNotCountAgainstAColumnOfIds() {
        assertThat(Read.of(input("stars,review_id,review|5,7,a|1,8,b|End of report"))
                        .all(Field.ID))
                .containsExactly("7", "8");
    }

    @Test
    void aFlagOverridesTheEvidence() {
        String table = input("id,text|v,a|v,b|v,c|v,d");
        assertThat(Read.of(table).notices()).singleElement().asString().contains("'id'", "--id-column");
        assertThat(Read.of(table, Read.options(UTF_8, Map.of(Role.ID, "id"))).all(Field.ID))
                .containsExactly("v", "v", "v", "v");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            text,timestamp,date|a,2025-01-01 10:00,2020-03-04|b,2025-01-02 10:00,2022-03-04 => 'timestamp', 'date'
            text,created_at,Datum|a,2025-01-01 10:00,2020-03-04|b,2025-01-01 10:00,2022-03-04 => 'created_at', 'Datum'
            """)
    void timesThatNothingDecidesBetweenStopARun(String table, String names, @TempDir Path folder) throws IOException {
        List<TweetFile> files = TweetFile.expand(
                List.of(Files.writeString(folder.resolve("t.csv"), input(table)).toString()));
        assertThatThrownBy(() -> TweetFile.check(files, ReadOptions.DEFAULTS.requiringDates(), notice -> {}))
                .hasMessageContainingAll(names, "--date-column");
    }

    @Property(seed = "1", tries = 30)
    void tweetsInAnyLocalTimeGetTheirTrueTimesAcrossAChangeOfTheClocks(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> zones = List.of("America/New_York", "Europe/London", "Asia/Kathmandu", "Australia/Sydney");
        List<String> spellings = List.of("dd/MM/yyyy HH:mm:ss", "M/d/yy h:mm:ss a", "yyyy-MM-dd HH:mm:ss");
        DateTimeFormatter local = DateTimeFormatter.ofPattern(spellings.get(random.nextInt(3)), Locale.US)
                .withZone(ZoneId.of(zones.get(random.nextInt(4))));
        List<Instant> times = random.longs(900, 1_704_067_200L, 1_720_000_000L)
                .sorted()
                .mapToObj(Instant::ofEpochSecond)
                .toList();
        Read read = Read.of(times.stream()
                .map(time -> ((time.toEpochMilli() - 1_288_834_974_657L) << 22 | 1) + ",tea," + local.format(time))
                .collect(joining("\n", "id,text,date\n", "")));
        assertThat(read.times()).isEqualTo(times.stream().map(Instant::toString).toList());
        assertThat(read.notices()).isNotEmpty().allMatch(notice -> notice.contains("ids show that they are UTC"));
    }

    @ParameterizedTest
    @ValueSource(ints = {3, 20_000})
    void everyChatOfADocumentIsReadWhateverItsSize(int messages) {
        String chat = IntStream.range(0, messages)
                .mapToObj(i -> "{'id':" + i + ",'date':'2025-03-04T07:49:04','date_unixtime':'1741070944','text':"
                        + (i == 0 ? "''" : "['a ',{'text':'b'}]") + "}")
                .collect(joining(",|", "{'name':'tea','members':[{'id':1,'name':'bo'}],'log':[|", "|]}"));
        Read read = Read.of(input("{|'about':'x','chats':{'list':[" + chat + ",|" + chat + "]},|'count':2}"));
        assertThat(read.letters()).isEmpty();
        assertThat(read.texts()).hasSize(2 * (messages - 1)).containsOnly("a b");
        assertThat(read.times()).containsOnly("2025-03-04T06:49:04Z");
        assertThat(read.skipped()).isEqualTo(2);
    }

    @Test
    void postsInsideAPostAreNotPassedOverInSilence() {
        Read read = Read.of(input("{'message':'ok','results':[{'id':1,'text':'a'}]}"));
        assertThat(read.texts()).containsExactly("ok");
        assertThat(read.notices()).singleElement().asString().contains("'results'");
    }

    @Test
    void aColumnThatCountsTweetsIsNoText() {
        assertThatThrownBy(() -> Read.of(input("Vertex,Tweets|bo,12|al,7")))
                .hasMessageContainingAll("'Tweets'", "--text-column");
    }
}
