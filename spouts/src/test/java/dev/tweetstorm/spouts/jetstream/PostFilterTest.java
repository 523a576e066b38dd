package dev.tweetstorm.spouts.jetstream;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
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
        "ice cream,nice cream,false"
    })
    void keywordsAreWholeWordsInAnyCase(String keyword, String text, boolean taken) {
        assertThat(new PostFilter(List.of("other", keyword), List.of()).takes(text, List.of()))
                .isEqualTo(taken);
    }

    @Test
    void aLanguageTakesItsRegionsAndNoLongerCode() {
        PostFilter filter = new PostFilter(List.of(), List.of("fi", "EN"));
        assertThat(filter.takes("x", List.of("de", "en-GB"))).isTrue();
        assertThat(filter.takes("x", List.of("fil"))).isFalse();
        assertThat(filter.takes("x", List.of())).isFalse();
    }
}
