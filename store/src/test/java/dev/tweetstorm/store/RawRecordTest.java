package dev.tweetstorm.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RawRecordTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '#',
            quoteCharacter = '~',
            value = {
                "~~#{\"id\": 20, \"user\": {\"id\": 7, \"screen_name\": \"Ann\"}, \"text\": \"cut#true#true",
                "~~#{\"id\": \"7\", \"user\": {\"id\": 20}, \"in_reply_to_screen_name\": \"ann\"}#false#false",
                "tweet_id,text,name#20,\"a, b,@ann#true#true",
                "id;text;stars;author#7;ann;20;bo#false#false"
            })
    void aLetterIsFoundByItsOwnIdAndAuthor(String header, String record, boolean byId, boolean byAuthor) {
        JsonNode letter = Dataverse.JSON.valueToTree(Map.of("header", header, "record", record));
        Filter id = new Filter();
        id.ids = List.of("20");
        Filter author = new Filter();
        author.authors = List.of("ann");

        assertThat(List.of(RawRecord.isAbout(letter, id), RawRecord.isAbout(letter, author)))
                .containsExactly(byId, byAuthor);
    }
}
