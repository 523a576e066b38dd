package dev.tweetstorm.spouts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SourcesTest {
    @ParameterizedTest
    @CsvSource({
        "kafka://h:1/vip,kafka:vip/3,vip,true",
        "kafka://h:1/vip,kafka:vip/3,kafka://h:1/vip,true",
        "kafka://h:1/vips,kafka:vips/3,vip,false",
        "socket://localhost:90,socket://localhost:90 from x,socket://localhost:90,true",
        "socket://localhost:900,socket://localhost:900 from x,socket://localhost:90,false",
        "wss://h/subscribe,wss://h/subscribe,jetstream,true",
        "jetstream,kafka:a/0,jetstream,false",
        "mastodon://h/local?token-file=t,mastodon://h/local,mastodon://h/local,true"
    })
    void aClassNamesASourceAsOnTheCommandLineOrByItsTopic(String source, String origin, String named, boolean matches) {
        assertThat(new Sources(List.of(source), Settings.DEFAULTS).isNamed(origin, named))
                .isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "x:,corpus,a,--max-posts",
        "x:tea,x.max-posts,5,--track",
        "x: x:search,x.max-posts,5,twice",
        "posts.csv,x.max-posts,5,needs a x: source",
        "jetstream,jetstream.keywords,tea -from:ann.example,DID",
        "wss://h/api/v1/streaming,corpus,a,mastodon://HOST",
        "mastodon://h/@ann,corpus,a,/tags/NAME",
        "mastodon://h?access_token=t,corpus,a,no token",
        "mastodon://h?stream=http://other.example,corpus,a,https://"
    })
    void aMistakeIsExplained(String names, String key, String value, String advice) {
        assertThatThrownBy(() -> new Sources(List.of(names.split(" ")), Settings.DEFAULTS.with(Map.of(key, value))))
                .isInstanceOf(UsageException.class)
                .hasMessageContaining(advice);
    }
}
