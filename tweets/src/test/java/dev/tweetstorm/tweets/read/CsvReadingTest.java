package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.tweets.Field;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Map;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,text\n1,one\n2,\"t, wo\"\n",
                "\uFEFFID;Text\r\n1;one\r\n2;t, wo",
                "id_str\tfull_text\r1\tone\r2\tt, wo\r",
                "Tweet Id|Tweet Text\n1|one\n2|t, wo",
                "Tweets\n\nid,text\n1,one\n,\n\n2,\"t, wo\"\n,,\n",
                "Export, March,,\nid,text,,\n1,one,,\n2,\"t, wo\",,",
                "id, text\n1.0, one\n2.0, \"t, wo\"",
                "sep=;\nid;text\n1;one\n2;\"t, wo\"",
                ",tweet_id,id,content,text\n0,1,7,x,one\n1,2,8,x,\"t, wo\"",
                "id,text\n1,one\n\uFEFFid,text\n 2 , \"t, wo\" \n",
                "\"0\",\"1\",\"\",\"NO_QUERY\",\"\",\"one\"\n\"4\",\"2\",\"\",\"NO_QUERY\",\"\",\"t, wo\"",
                "A title\n0;1;;NO_QUERY;;one\n4;2;;NO_QUERY;;t, wo"
            })
    void everyLayoutGivesTheSameTweets(String input) {
        Read read = Read.of(input);
        assertThat(read.all(Field.ID)).containsExactly("1", "2");
        assertThat(read.texts()).containsExactly("one", "t, wo");
        assertThat(read.rejections()).isEmpty();
    }

    @Test
    void oneColumnNeedsNoQuotes() {
        assertThat(Read.of("text\nwell, well\n\"so\" there\n\"a\nb\"").texts())
                .containsExactly("well, well", "\"so\" there", "a\nb");
    }

    @Test
    void tabsNeedNoQuotes() {
        assertThat(Read.of("id\ttext\n1\t\"Hi\" she said\n2\t\"open\n3\tend").texts())
                .containsExactly("\"Hi\" she said", "\"open", "end");
    }

    @Test
    void badRowsCostOneLineEachAndKeepTheirPlace() {
        Read read = Read.of(
                "id,text\n1,\"two\r\nlines\"\n2,\"open\n3,fine\n4,\"quoted\"\n5,a,b\n6,\n7,\"open again\n8,last");
        assertThat(read.all(Field.ID)).containsExactly("1", "3", "4", "8");
        assertThat(read.rejections()).containsExactly("4:malformed", "7:malformed", "8:no-text", "9:malformed");
    }

    @Test
    void aRowPastTheLimitIsCut() {
        Read read = Read.of("id,text\n1,\"" + "x".repeat(3 << 20) + "\"\n2," + "x".repeat(3 << 20) + "\n3,fine");
        assertThat(read.texts()).containsExactly("fine");
        assertThat(read.rejections()).containsExactly("2:too-large", "3:too-large");
    }

    @Test
    void roundedIdsDoNotMergeTweets() {
        Read read = Read.of("id;text\n1.23E+18;same\n1.23E+18;same\n1,23E+18;same");
        assertThat(read.all(Field.ID)).hasSize(3).doesNotHaveDuplicates();
        assertThat(read.notices()).singleElement().asString().contains("in:2", "rounded");
    }

    @Test
    void rivalColumnsNeedAFlag() {
        String table = "tweet,content\na,b";
        assertThatThrownBy(() -> Read.of(table)).hasMessageContainingAll("'tweet'", "'content'", "--text-column");
        assertThat(Read.of(table, Read.options(UTF_8, Map.of(Role.TEXT, "Content")))
                        .texts())
                .containsExactly("b");
        assertThatThrownBy(() -> Read.of("id,text\n1,a", Read.options(UTF_8, Map.of(), "city")))
                .hasMessageContaining("no column 'city'; it has id, text");
    }

    @Test
    void keepsOtherColumns() {
        String table = ",id,text,City,n\n0,1,a,Köln,7";
        assertThat(Read.of(table, Read.options(UTF_8, Map.of(), "all")).all(Field.EXTRA))
                .containsExactly("{\"column1\":0,\"City\":\"K\\u00f6ln\",\"n\":7}");
        assertThat(Read.of(table, Read.options(UTF_8, Map.of(), "n")).all(Field.EXTRA))
                .containsExactly("{\"n\":7}");
    }

    @Test
    void theOriginalSentiment140NeedsItsEncodingNamed() {
        String row = "\"0\",\"146\",\"Mon Apr 06 22:19:45 PDT 2009\",\"NO_QUERY\",\"someone\",\"%s\"\n";
        byte[] file = (row.replace("%s", "&quot;tea&quot; &amp;lt;") + row.replace("%s", "café")).getBytes(ISO_8859_1);

        Read unnamed = Read.of(new ByteArrayInputStream(file), ReadOptions.DEFAULTS);
        assertThat(unnamed.rejections()).containsExactly("2:not-utf8");
        assertThat(unnamed.letters().get(0).message()).contains("--encoding");

        Read named = Read.of(new ByteArrayInputStream(file), Read.options(ISO_8859_1, Map.of()));
        assertThat(named.texts()).containsExactly("\"tea\" &lt;", "café");
        assertThat(named.times()).containsOnly("2009-04-07T05:19:45Z");
        assertThat(named.all(Field.AUTHOR)).containsOnly("someone");
    }

    @Property(seed = "1", tries = 500)
    void anyQuotedTextComesBackExactly(
            @ForAll @net.jqwik.api.constraints.Size(min = 1, max = 5)
                    List<
                                    @net.jqwik.api.constraints.Chars({
                                        '"', ',', ';', '\t', '\n', '\r', ' ', 'é', 'a', '\0'
                                    })
                                    @StringLength(max = 20) String>
                            tails,
            @ForAll @net.jqwik.api.constraints.IntRange(max = 2) int which) {
        char separator = ",;\t".charAt(which);
        List<String> texts = tails.stream().map(tail -> tail + "x").toList();
        String table = texts.stream()
                .map(text -> "1" + separator + '"' + text.replace("\"", "\"\"") + '"')
                .collect(joining("\n", "id" + separator + "text\n", ""));
        assertThat(Read.of(table).texts()).isEqualTo(texts);
    }
}
