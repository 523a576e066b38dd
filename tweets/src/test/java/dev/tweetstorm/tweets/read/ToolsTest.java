package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.read.files.TweetFile;
import dev.tweetstorm.tweets.text.Styled;
import dev.tweetstorm.tweets.text.TextColumn;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each tool's export says beyond its text, and what is never guessed. In the inputs, ' stands for a double quote and | for a line's end. */
class ToolsTest {
    @TempDir
    Path folder;

    private static String input(String text) {
        return text.replace('\'', '"').replace('|', '\n');
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '~', textBlock = """
            {'id':'s','name':'t3_s','author':'[deleted]','title':'Tea &amp; cake','selftext':'so good','created_utc':1709632800.0} => s/Tea & cake||so good///2024-03-05T10:00:00Z
            {'kind':'Listing','data':{'children':[{'kind':'t3','data':{'id':'s','author':'bo','title':'Tea','selftext':'[removed]','created_utc':'1709632800'}},{'kind':'more','data':{}}]}} => s/Tea/bo//2024-03-05T10:00:00Z
            id,title,selftext,author,created_utc|s,Tea,hot,bo,1709632800 => s/Tea||hot/bo//2024-03-05T10:00:00Z
            {'__typename':'TweetWithVisibilityResults','tweet':{'rest_id':'2','core':{'user_results':{'result':{'core':{'screen_name':'bo'}}}},'legacy':{'full_text':'RT @ann: long…','retweeted_status_result':{'result':{'rest_id':'1','legacy':{'full_text':'long…'},'note_tweet':{'note_tweet_results':{'result':{'text':'long and whole'}}}}}}}} => 2/RT @ann: long and whole/bo/1/
            {'data':{'x':{'instructions':[{'result':{'rest_id':'2','legacy':{'full_text':'a &lt; b'},'quoted_status_result':{'result':{'rest_id':'1','legacy':{'full_text':'quoted'}}}}}]}}}|{'data':{'x':{'instructions':[]}}} => 2/a < b///
            {'id':'tag:x,2005:2','objectType':'activity','verb':'share','actor':{'preferredUsername':'bo'},'body':'RT @ann: lo…','object':{'id':'tag:x,2005:1','body':'lo…','long_object':{'body':'long'}}}|{'info':{'activity_count':1}} => 2/RT @ann: long/bo/1/
            id,timestamp_utc,local_time,user_screen_name,text,retweeted_id|2,1709632800,2024-03-05T11:00:00,bo,RT @ann: tea,1 => 2/RT @ann: tea/bo/1/2024-03-05T10:00:00Z
            status_id,screen_name,text,retweet_status_id|x2,bo,a &amp; b,NA => 2/a & b/bo//
            id,conversation_id,referenced_tweets.retweeted.id,text,author.username,public_metrics.like_count|2,2,1,a &amp;\\nb,bo,0 => 2/a &|b/bo/1/
            status_id,screen_name,text,retweet_status_id|x2,bo,a,x1 => 2/a/bo/1/
            {'id':2,'created_at':'2024-03-05 17:00:00 WIB','date':'2024-03-05','time':'17:00:00','timezone':'+0700','username':'bo','tweet':'a &amp; b'} => 2/a & b/bo//2024-03-05T10:00:00Z
            id,created_at,date,time,timezone,tweet|2,1709632800000,2024-03-05,15:30:00,IST,a => 2/a///2024-03-05T10:00:00Z
            id,date,time,timezone,tweet|2,2024-03-05,05:00:00,-500,a => 2/a///2024-03-05T10:00:00Z
            id,text,Date,Time|2,a,5 Mar 2024,10:00 AM => 2/a///2024-03-05T10:00:00Z
            id,text,url|1.76500E+018,a,https://x.example/bo/status/1765000000000123456 => 1765000000000123456/a///
            id,text,lang|2,'it is 'good', really|and 'hot'',en => 2/it is 'good', really|and 'hot'///
            """)
    void aToolsRecordGivesItsPost(String record, String post) {
        Read read = Read.of(input(record));
        assertThat(read.letters()).isEmpty();
        assertThat(read.texts()).hasSize(1);
        assertThat(Stream.concat(
                                Stream.of(Field.ID, Field.TEXT, Field.AUTHOR, Field.RETWEET_OF)
                                        .flatMap(field -> read.all(field).stream()),
                                read.times().stream())
                        .collect(joining("/")))
                .isEqualTo(input(post));
    }

    @Test
    void aWholeIdThatEndsInZerosStaysAndAnAddressOfAnotherPostIsNotTaken() {
        assertThat(Read.of(input("id,text|1765000000000120001,a|1765000000000120000,b"))
                        .all(Field.ID))
                .containsExactly("1765000000000120001", "1765000000000120000");
        assertThat(Read.of(input("id,text,url|1.76500E+018,a,https://x.example/bo/status/1265000000000123456"))
                        .all(Field.ID))
                .noneMatch(id -> id.startsWith("1265000"));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            1765000000000120000 1765000000000120001 1765000000000120002 => 3
            1765000000000120001 1765000000000120000 1765000000000120000 1765000000000120002 => 4
            1765000000000120000 => 1
            1765000000000120000 1765000000000130000 => 0
            """)
    void theColumnAndNotTheCellShowsThatIdsWereRounded(String ids, int kept) {
        Read read = Read.of("id,text\n" + ids.replace(" ", ",a\n") + ",a\n");
        assertThat(read.all(Field.ID)).filteredOn(ids::contains).hasSize(kept);
        assertThat(read.notices()).hasSize(kept == 0 ? 1 : 0);
    }

    @Test
    void aNamedFieldThatNoPostHasIsRefused() throws IOException {
        List<TweetFile> file = table("{'text':'a'}|".repeat(5_000) + "{'text':'b','user':{'place':'x'},'likes':1}");
        TweetFile.check(file, Read.options(UTF_8, Map.of(), "likes", "user.place"), notice -> {});
        assertThatThrownBy(() -> TweetFile.check(file, Read.options(UTF_8, Map.of(), "likes", "stars"), notice -> {}))
                .hasMessageContaining("no post has the field 'stars'");
        assertThatThrownBy(() -> TweetFile.check(file, Read.options(UTF_8, Map.of(Role.AUTHOR, "who")), notice -> {}))
                .hasMessageContaining("'who'");
        assertThat(Read.of("{\"text\":\"a\"}\n".repeat(1_000), Read.options(UTF_8, Map.of(), "stars"))
                        .notices())
                .singleElement()
                .asString()
                .contains("'stars'");
    }

    @Test
    void anApostropheInAnotherToolsFileStays() {
        assertThat(Read.of(input("id,text|1,a") + "\n2,'@bo said'").texts()).endsWith("'@bo said'");
        assertThat(Read.of("id,text\n1,\"'@bo said'\"\n2,\"@ann hi\"\n").texts())
                .startsWith("'@bo said'");
        assertThat(Read.of("id,text,stars\n1,\"'@bo said'\",2\n").texts()).startsWith("'@bo said'");
    }

    private List<TweetFile> table(String text) throws IOException {
        return TweetFile.expand(
                List.of(Files.writeString(folder.resolve("t.csv"), input(text)).toString()));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            text,Datum|a,2024-03-05 10:00 => --date-column 'Datum'
            text,fetch_time|a,1709632800 => --date-column 'fetch_time'
            text,date|a,yesterday => --date-column none
            text,date|a,2024-03-05 17:00:00 SE Asia Standard Time => --zone
            """)
    void aDateThatIsNotUsedStopsARunAndNothingElse(String text, String flag) throws IOException {
        List<TweetFile> files = table(text);
        assertThatThrownBy(() -> TweetFile.check(files, ReadOptions.DEFAULTS.requiringDates(), notice -> {}))
                .hasMessageContaining(flag);
        List<String> notices = new ArrayList<>();
        TweetFile.check(files, ReadOptions.DEFAULTS, notices::add);
        TweetFile.check(files, Read.options(UTF_8, Map.of(Role.DATE, "none")).requiringDates(), notices::add);
        assertThat(notices.get(0)).startsWith("Reading t.csv as a table; text from text");
    }

    @Test
    void aLateDateOfEitherOrderStopsARunAndAStrayOneIsRejected() throws IOException {
        String start = "text,date|" + "a,13/02/2024|".repeat(5_000);
        ReadOptions strict = ReadOptions.DEFAULTS.requiringDates();
        assertThatThrownBy(() -> TweetFile.check(table(start + "a,01/03/2024"), strict, notice -> {}))
                .hasMessageContainingAll("t.csv:5002", "--date-order");
        TweetFile.check(table(start + "a,soon"), strict, notice -> {});
        assertThat(Read.of(input(start + "a,soon"), strict).rejections()).containsExactly("5002:bad-date");
        assertThat(Read.of(
                                "{\"text\":\"a\",\"date\":\"2024-03-05\"}\n".repeat(99)
                                        + "{\"text\":\"a\",\"date\":\"soon\"}\n",
                                strict)
                        .rejections())
                .containsExactly("100:bad-date");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "2024-03-05 17:00",
                "45356.70833333",
                "2024-03-05 17:00:00 SE Asia Standard Time",
                "2024-03-05T10:00:00Z",
                "1709632800"
            })
    void aZoneIsForTheTimesThatNameNone(String time) {
        assertThat(new Dates(ReadOptions.DateOrder.UNKNOWN, Dates.zone("asia/bangkok")).millis(time))
                .isEqualTo(1_709_632_800_000L);
    }

    @Test
    void aPageIsToldItsOwnLimit() {
        assertThat(Read.of("{\"data\":[" + "{\"text\":\"a\"},".repeat(700_000) + "{}]}\n")
                        .letters())
                .singleElement()
                .matches(letter -> letter.message().contains("8 MiB"));
    }

    @Test
    void styledLettersBecomePlainOnes() {
        assertThat(Styled.plain(TextColumn.of(List.of("café ℹ™😍", "a 𝐛")), 2).get(1))
                .isEqualTo("a b");
        assertThat(Styled.plain("café ℹ™😍Ⓜ")).isEqualTo("café ℹ™😍Ⓜ");
    }
}
