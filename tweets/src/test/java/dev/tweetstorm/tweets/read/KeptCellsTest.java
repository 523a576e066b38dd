package dev.tweetstorm.tweets.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Field;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeptCellsTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "text,stars,paid/a,9,1.50/b,44, /c,-3,1e3|{\"stars\":9,\"paid\":1.50} {\"stars\":44} {\"stars\":-3,\"paid\":1E+3}",
                "text,area,user_id,userId/a,90210,1,2/b,02134,3,4|{\"area\":\"90210\",\"user_id\":\"1\",\"userId\":\"2\"} {\"area\":\"02134\",\"user_id\":\"3\",\"userId\":\"4\"}",
                "text,ref/a,5/b,570306133677760513|{\"ref\":\"5\"} {\"ref\":\"570306133677760513\"}",
                "text,n/a,\"1,444\"/b,\"1,44\"|{\"n\":1444} {\"n\":\"1,44\"}",
                "text;n/a;1.444/b;2.500,25/c;1 444|{\"n\":\"1.444\"} {\"n\":2500.25} {\"n\":1444}",
                "text;stars/a;4,5/b;n a|{\"stars\":4.5} {\"stars\":\"n a\"}"
            })
    void numbersAreNumbersAndCodesAreText(String table, String extras) throws IOException {
        List<String> read = new ArrayList<>();
        ChunkBuilder chunks = new ChunkBuilder("test", InstantSource.system(), chunk -> IntStream.range(0, chunk.size())
                .forEach(row -> read.add(chunk.tweets().get(Field.EXTRA, row))));
        ReadOptions options = Read.options(UTF_8, Map.of(), "all");

        new TweetReader(chunks, options, notice -> {})
                .readFile(new ByteArrayInputStream((table.replace('/', '\n') + "\n").getBytes(UTF_8)));

        assertThat(String.join(" ", read)).isEqualTo(extras);
    }
}
