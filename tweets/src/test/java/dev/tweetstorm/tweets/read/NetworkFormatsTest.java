package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.DeadLetter;
import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Samples;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The fixtures are model-written, in the shapes of real captures. */
class NetworkFormatsTest {
    private static Read read(String json) {
        return Read.of(json.replace('\'', '"'));
    }

    private static List<String> rows(Read read) {
        return IntStream.range(0, read.texts().size())
                .mapToObj(row -> Stream.of(Field.ID, Field.TEXT, Field.AUTHOR, Field.LANG, Field.RETWEET_OF)
                                .map(field -> read.all(field).get(row))
                                .collect(joining("|"))
                        + "|" + read.times().get(row))
                .toList();
    }

    @Test
    void twitterV1() {
        Read read = read("""
                {'id':1,'id_str':'1','text':'cut…','extended_tweet':{'full_text':'a &amp; b &lt;3'},'user':{'name':'A','screen_name':'a'},'lang':'en','created_at':'Mon Dec 02 14:16:05 +0000 2019'}
                {'delete':{'status':{'id':5}}}
                {'limit':{'track':7,'timestamp_ms':'1'}}
                {'id_str':'2','full_text':'RT @a: cu…','user':{'screen_name':'b'},'retweeted_status':{'id_str':'1','text':'cu…','extended_tweet':{'full_text':'whole'}}}
                """);
        assertThat(rows(read)).containsExactly("1|a & b <3|a|en||2019-12-02T14:16:05Z", "2|RT @a: whole|b||1|");
        assertThat(read.skipped()).isEqualTo(2);
    }

    @Test
    void twitterV2() {
        Read read = read("""
                {'data':[{'id':'1','text':'RT @a: c…','author_id':'8','referenced_tweets':[{'type':'retweeted','id':'9'}]},{'id':'2'},{'id':'3','text':'c…','note_tweet':{'text':'long &gt;'},'author_id':'7'}],\
                'includes':{'users':[{'id':'8','username':'b'}],'tweets':[{'id':'9','text':'whole'}]},'meta':{}}
                {'data':{'id':'4','text':'x &amp; y','created_at':'2021-04-08T19:34:16.000Z'},'matching_rules':[]}
                {'meta':{'result_count':0}}
                {'errors':[{'title':'operational-disconnect'}]}
                {'id':'5','text':'RT @a: c…','author':{'username':'c'},'referenced_tweets':[{'type':'retweeted','id':'9','text':'flat'}]}
                """);
        assertThat(rows(read))
                .containsExactly(
                        "1|RT @a: whole|b||9|",
                        "3|long >|7|||",
                        "4|x & y||||2021-04-08T19:34:16Z",
                        "5|RT @a: flat|c||9|");
        assertThat(read.skipped()).isEqualTo(2);
        assertThat(read.letters()).singleElement().extracting(DeadLetter::raw).isEqualTo("{\"id\":\"2\"}");
    }

    @Test
    void archiveAndSnscrape() {
        assertThat(
                        rows(
                                read(
                                        "window.YTD.tweets.part0 = [\n {\n 'tweet' : {\n 'id_str':'1',\n 'full_text':'a &amp; b'\n }\n }\n]")))
                .containsExactly("1|a & b||||");
        assertThat(rows(read("""
                {'id':1,'content':'old &amp;','user':{'username':'a'},'date':'2020-01-02T03:04:05+00:00'}
                {'id':2,'rawContent':'new','renderedContent':'other','user':{'username':'b'},'retweetedTweet':null}
                """))).containsExactly("1|old &|a|||2020-01-02T03:04:05Z", "2|new|b|||");
    }

    @Test
    void jetstream() {
        Read read = read("""
                {'did':'d','time_us':1,'kind':'commit','commit':{'operation':'create','collection':'app.bsky.feed.post','rkey':'k','record':{'text':'&amp;','langs':['de'],'createdAt':'2026-01-02T03:04:05Z'}}}
                {'did':'d','time_us':2,'kind':'commit','commit':{'operation':'delete','collection':'app.bsky.feed.post','rkey':'k'}}
                {'did':'d','time_us':3,'kind':'account','account':{}}
                                {'did':'d','time_us':4,'kind':'commit','commit':{'operation':'update','collection':'app.bsky.feed.post','rkey':'k','record':{'text':'edited'}}}
                {'did':'d','time_us':5,'kind':'commit','commit':{'operation':'create','collection':'app.bsky.feed.post','rkey':'m','record':{'text':'','embed':{}}}}
                {'$type':'message','payload':{'$type':'network.bsky.jetstream.subscribeEvents#commit','did':'e','operation':'create','collection':'app.bsky.feed.post','rkey':'l','record':{'text':'two'}}}
                {'$type':'error','error':'ConsumerTooSlow','message':'too slow'}
                """);
        assertThat(rows(read))
                .containsExactly(
                        "at://d/app.bsky.feed.post/k|&amp;|d|de||2026-01-02T03:04:05Z",
                        "at://e/app.bsky.feed.post/l|two|e|||");
        assertThat(read.skipped()).isEqualTo(5);
    }

    @Test
    void mastodon() {
        Read read = read("""
                [{'id':'1','uri':'u1','account':{'acct':'a@b'},'language':'en','content':'<p>a &amp; <a href=x>#<span>tag</span></a><br>b&#39;s</p><p>c</p>'},
                 {'id':'2','uri':'u2','account':{'acct':'c'},'content':'','reblog':{'uri':'u1','content':'<p>boosted</p>'}},
                 {'id':'3','uri':'u3','account':{},'content':'<p></p>'}]""");
        assertThat(rows(read)).containsExactly("u1|a & #tag\nb's\n\nc|a@b|en||", "u2|boosted|c||u1|");
        assertThat(read.rejections()).containsExactly("3:no-text");
    }

    @Test
    void aUsersOwnFieldsAreNotTakenForAnEnvelope() {
        assertThat(read("{'body':'mine &amp;','data':{'a':1}}\n{'text':'x','delete':{}}")
                        .texts())
                .containsExactly("mine &amp;", "x");
    }

    @Test
    void nestedFieldsCanBeNamedAndKept() {
        Read read = Read.of(
                "{\"a\":{\"b\":\"good\",\"n\":[123456789012345678901]}}",
                Read.options(UTF_8, Map.of(Role.TEXT, "a.b"), "a.n"));
        assertThat(read.texts()).containsExactly("good");
        assertThat(read.all(Field.EXTRA)).containsExactly("{\"a.n\":[\"123456789012345678901\"]}");
    }

    @ParameterizedTest
    @CsvSource({
        "twitter-v1-stream.jsonl,100",
        "twitter-v1-extended.jsonl,25",
        "twitter-v2-page.jsonl,100",
        "twitter-v2-flat.jsonl,100",
        "twitter-v2-stream-with-error.jsonl,7",
        "mastodon-timeline.json,20"
    })
    void realCaptures(String name, int posts) throws IOException {
        try (InputStream in = Files.newInputStream(Samples.publicData("formats/" + name))) {
            Read read = Read.of(in, ReadOptions.DEFAULTS);
            assertThat(read.texts()).hasSize(posts).noneMatch(text -> text.contains("&amp;") || text.contains("<p>"));
            assertThat(read.times()).doesNotContain("");
            assertThat(read.all(Field.AUTHOR)).doesNotContain("");
        }
    }

    /** The third record of one shape is read straight from its bytes, and the first never is. */
    @Property(seed = "1", tries = 3_000)
    void aRecordIsReadAlikeAloneAndAmongItsLike(@ForAll long seed) {
        Random random = new Random(seed);
        List<String> pieces = List.of(
                "a",
                "é",
                "7",
                "0",
                " ",
                "\\n",
                "\\\"",
                "\\\\",
                "\\/",
                "\\u00e9",
                "\\ud83d",
                "\\ude00",
                "\\ud83d\\ude00",
                "\\u0000",
                "\\u12",
                "\\x",
                "\t",
                "\"",
                "1.2E+18",
                "2020-01-02");
        Supplier<String> value = () -> {
            String text = random.ints(random.nextInt(4), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            return random.nextInt(6) == 0 ? text : '"' + text + '"';
        };
        String shape = "{\"id\":%s, \"text\": %s,\"date\":%s,\"author\":%s}\n";
        String usual = shape.formatted("1", "\"x\"", "\"\"", "\"a\"");
        String line = shape.formatted(
                random.nextBoolean() ? value.get() : 5,
                value.get(),
                random.nextInt(4) == 0 ? value.get() : "\"\"",
                random.nextInt(4) == 0 ? value.get() : 6);
        Read among = Read.of(usual + usual + line);
        Read alone = Read.of(usual + "{\"id\":1,\"text\":\"x\",\"author\":\"a\"}\n" + line);
        assertThat(rows(among)).isEqualTo(rows(alone));
        assertThat(among.letters()).isEqualTo(alone.letters());
    }
}
