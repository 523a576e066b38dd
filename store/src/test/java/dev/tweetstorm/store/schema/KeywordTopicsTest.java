package dev.tweetstorm.store.schema;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class KeywordTopicsTest {
    @Test
    void aKeywordKeepsItsMeaning() {
        ObjectNode topic = JsonNodeFactory.instance.objectNode().put("name", "t");
        Stream.of("@acme", "lost bag", ":(", "rock AND roll", "5*", "re:Invent", "bit.ly/x", "\uFE0F")
                .forEach(topic.putArray("keywords")::add);

        assertThat(KeywordTopics.queryOf(topic))
                .isEqualTo("@acme,lost bag,\":(\",\"rock AND roll\",\"5\\*\",\"re:Invent\",url:bit.ly/x");
    }
}
