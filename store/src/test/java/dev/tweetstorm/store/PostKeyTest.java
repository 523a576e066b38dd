package dev.tweetstorm.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PostKeyTest {
    /** The text lies between two others, as in a column. */
    private static String key(String text) {
        byte[] texts = ("&" + text + "&").getBytes(UTF_8);
        StringBuilder key = new StringBuilder();
        PostKey.append(key, "42".getBytes(UTF_8), 0, 2, texts, 1, texts.length - 1);
        return key.toString();
    }

    @Test
    void keysAreThoseThatAreStored() {
        assertThat(key("a good day")).isEqualTo("~mT<iEkTH<f<");
        assertThat(key("two\nlines, tea &amp; cake")).isEqualTo("~mT<VIeF1W];");
        assertThat(key("süß 😍")).isEqualTo("~mT<_BGd_^UN");
    }

    @Test
    void anEntityIsDecodedWhereverItStands() {
        for (int place = 0; place < 20; place++) {
            String before = "a\tb\nc".repeat(4).substring(0, place);
            assertThat(key(before + "&lt;")).isEqualTo(key(before + "<")).isNotEqualTo(key(before + ">"));
        }
    }
}
