package dev.tweetstorm.spouts.jetstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.spouts.live.PostFilter;
import dev.tweetstorm.tweets.read.networks.JetstreamEvent;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostFilterTest {
    @ParameterizedTest
    @CsvSource({
        "tea,Tea time,true",
        "tea,team,false",
        "tea,#tea!,true",
        "#tea,tea,false",
        "c++,I like C++.,true",
        "a.b,axb,false",
        "café,CAFÉ,true",
        "コーヒー,朝のコーヒーです,true",
        "ice cream,nice cream,false",
        "python -monty,monty python,false",
        "tea from:did:plc:a -is:reply,tea,true",
        "tea lang:es,tea,false"
    })
    void keywordsAreWholeWordsInAnyCase(String keyword, String text, boolean taken) {
        assertThat(takes(new PostFilter(List.of("other", keyword), List.of()), post(text)))
                .isEqualTo(taken);
    }

    @Test
    void aLanguageTakesItsRegionsAndNoLongerCode() {
        PostFilter filter = new PostFilter(List.of(), List.of("fi", "EN"));
        assertThat(takes(filter, post("x", "de", "en-GB"))).isTrue();
        assertThat(takes(filter, post("x", "fil"))).isFalse();
        assertThat(takes(filter, post("x"))).isFalse();
    }

    private static boolean takes(PostFilter filter, JetstreamEvent event) {
        return filter.takes(event.posts().get(0)::get, event.languages());
    }

    private static JetstreamEvent post(String text, String... languages) {
        ObjectNode frame = JsonNodeFactory.instance.objectNode().put("did", "did:plc:a");
        ObjectNode record = frame.putObject("commit")
                .put("collection", JetstreamEvent.POSTS)
                .put("operation", "create")
                .putObject("record")
                .put("text", text);
        Stream.of(languages).forEach(record.putArray("langs")::add);
        return new JetstreamEvent(frame);
    }
}
