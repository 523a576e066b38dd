package dev.tweetstorm.trends.storm;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.StoredNotice;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class InboxTest {
    private final Inbox inbox = new Inbox(List.of(1, 2));

    private void add(int sink, long serial, long settledBefore) {
        inbox.add(sink, new StoredNotice(serial, List.of(), settledBefore));
    }

    @Test
    void timeIsSettledOnlyAsFarAsTheSlowestSink() {
        add(1, 0, 50);
        add(2, 0, 30);
        add(2, 1, 70);

        assertThat(Stream.generate(inbox::poll).limit(3).map(Inbox.Entry::settledBefore))
                .containsExactly(0L, 30L, 50L);
        assertThat(inbox.hasMissed()).isFalse();
    }

    @Test
    void afterALostNoticeNothingIsSettledUntilTheCatchUp() {
        add(1, 0, 10);
        add(2, 0, 90);
        add(1, 2, 20);
        add(1, 3, 30);

        assertThat(inbox.hasMissed()).isTrue();
        assertThat(Stream.generate(inbox::poll).limit(4).map(Inbox.Entry::settledBefore))
                .containsExactly(0L, 10L, 0L, 0L);
        assertThat(inbox.restart()).isEqualTo(30);
        add(1, 4, 40);
        assertThat(inbox.poll().settledBefore()).isEqualTo(40);
    }
}
