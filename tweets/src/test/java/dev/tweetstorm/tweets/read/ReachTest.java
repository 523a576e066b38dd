package dev.tweetstorm.tweets.read;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.Field;
import dev.tweetstorm.tweets.Tweets;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReachTest {
    private static final List<Field> FIELDS =
            List.of(Field.LIKES, Field.REPOSTS, Field.REPLIES, Field.FOLLOWERS, Field.URL, Field.REPLY_TO, Field.LINKS);

    private static List<String> read(String input) {
        Tweets tweets = Read.of(input.replace('\'', '"') + "\n").chunks().get(0).tweets();
        return IntStream.range(0, tweets.size())
                .mapToObj(row -> FIELDS.stream()
                        .map(field -> StringUtils.defaultIfEmpty(tweets.get(field, row), "-"))
                        .collect(joining(" ")))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 2 3 4 https://x.com/ann/status/1234567890 bo https://a.example | {'id_str':'1234567890','text':'x','favorite_count':1,'retweet_count':2,'reply_count':3,'in_reply_to_screen_name':'bo','user':{'screen_name':'ann','followers_count':4,'favourites_count':9},'entities':{'urls':[{'expanded_url':'https://a.example'}]}}
            1 2 3 4 https://x.com/ann/status/1234567890 bo - | {'data':[{'id':'1234567890','text':'x','author_id':'7','in_reply_to_user_id':'8','public_metrics':{'like_count':1,'retweet_count':2,'reply_count':3}}],'includes':{'users':[{'id':'7','username':'ann','public_metrics':{'followers_count':4}},{'id':'8','username':'bo'}]}}
            1 2 3 4 https://x.com/ann/status/1234567890 - - | {'rest_id':'1234567890','legacy':{'full_text':'x','favorite_count':1,'retweet_count':2,'reply_count':3},'core':{'user_results':{'result':{'legacy':{'screen_name':'ann','followers_count':4}}}}}
            1 2 3 4 https://t.example/1 bo https://a.example | {'id':1,'url':'https://t.example/1','rawContent':'x','likeCount':1,'retweetCount':2,'replyCount':3,'user':{'username':'ann','followersCount':4},'inReplyToUser':{'username':'bo'},'links':[{'url':'https://a.example'}]}
            1 2 - 4 http://twitter.com/ann/statuses/1 bo - | {'verb':'post','objectType':'activity','id':'t:1','body':'x','link':'http://twitter.com/ann/statuses/1','favoritesCount':1,'retweetCount':2,'actor':{'followersCount':4},'inReplyTo':{'link':'http://twitter.com/bo/statuses/2'}}
            1 2 3 4 https://m.example/@ann/1 bo@n.example - | {'uri':'u','url':'https://m.example/@ann/1','content':'x','favourites_count':1,'reblogs_count':2,'replies_count':3,'in_reply_to_account_id':'8','mentions':[{'id':'8','acct':'bo@n.example'}],'account':{'acct':'ann','followers_count':4}}
            1 2 3 - https://bsky.app/profile/did:a/post/k did:b https://a.example | {'uri':'at://did:a/app.bsky.feed.post/k','likeCount':1,'repostCount':2,'replyCount':3,'record':{'text':'x','reply':{'parent':{'uri':'at://did:b/p/1'}},'embed':{'external':{'uri':'https://a.example'}}}}
            1 - 3 - https://www.reddit.com/r/a/1 - https://a.example | {'id':'1','title':'x','created_utc':1500000000,'score':1,'likes':null,'num_comments':3,'permalink':'/r/a/1','url':'https://a.example'}
            1 - - 4 - - - | {'text':'x','likes':1,'url':'javascript:alert(1)','user':{'name':'ann','followers_count':4}}
            """)
    void eachFormatGivesTheSameNames(String expected, String record) {
        assertThat(read(record)).containsExactly(expected);
    }

    @Test
    void aTableHasCountsAsPeopleSeeThem() {
        assertThat(
                        read(
                                "text,Likes,Retweets,replies,user_followers,urls\na,'1,204',3.4K,12.0,1 000 000,[]\nb,many,-1,1.5,NA,https://a.example|https://b.example"))
                .containsExactly("1204 3400 12 1000000 - - -", "- - - - - - https://a.example https://b.example");
    }

    @Test
    void theQuickReaderOfFlatJsonAgrees() {
        assertThat(read("{'text':'x','likes':'2K','reposts':7}\n".repeat(200)))
                .hasSize(200)
                .containsOnly("2000 7 - - - - -");
    }
}
