package dev.tweetstorm.cli.insight;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.Figures;
import dev.tweetstorm.insights.events.Coverage;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.why.Reasons;
import dev.tweetstorm.insights.why.Why;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UsageException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "why", description = "Give the words, phrases and hashtags that set some posts apart.")
public final class WhyCommand implements Runnable {
    private static final List<String> COLUMNS = List.of("term", "count", "share", "rate", "usualRate", "score");
    private static final int MOST_TERMS = 1_000;

    @Option(names = "--topic", paramLabel = "NAME", description = "The posts of this tracked topic.")
    String topic = Topic.ALL;

    @Option(
            names = "--sentiment",
            paramLabel = "LABEL",
            description = "negative, neutral or positive. With no other choice of posts, it is negative.")
    @Nullable
    Sentiment sentiment;

    @Option(
            names = "--event",
            paramLabel = "ID",
            description = "The posts of this event, as tweetstorm events or an alert names it.")
    @Nullable
    String event;

    @Option(names = "--limit", paramLabel = "N", description = "The most terms to print (default: ${DEFAULT-VALUE}).")
    int limit = 20;

    @Mixin
    Scope scope;

    @Mixin
    SettingFlags flags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        Settings settings = flags.settings();

        boolean isChosen = sentiment != null || scope.span.isGiven() || !topic.equals(Topic.ALL);
        if (limit < 0 || limit > MOST_TERMS) {
            throw new UsageException("--limit must be from 0, which is all, to " + MOST_TERMS + ", not " + limit);
        }
        if (event != null && isChosen) {
            throw new UsageException("--event names its own topic, sentiment and time; leave the others out");
        }
        Event.Id id = event == null ? null : Event.Id.parse(event);
        scope.use(settings, (figures, times) -> {
            String name = Scope.topicOf(figures.corpus(), id == null ? topic : id.topic());
            Why why = id != null
                    ? Why.of(figures, id)
                    : new Why(figures, name, isChosen ? sentiment : Sentiment.NEGATIVE, times.from(), times.to());
            Reasons reasons = why.ask(
                    limit == 0 ? MOST_TERMS : limit,
                    Figures.isOpen(why.from(), why.to())
                            ? Coverage.WHOLE
                            : new Events(figures).coverage(why.from(), why.to()));
            Terminal.say(
                    reasons.posts() == 0
                            ? "No post matches"
                            : reasons.baselinePosts() == 0
                                    ? "There are no other posts to compare these with; give --sentiment, or a shorter time"
                                    : Terminal.format(
                                            "%,d %s, against %s (%,d)%s",
                                            reasons.posts(),
                                            reasons.subject(),
                                            reasons.baseline(),
                                            reasons.baselinePosts(),
                                            reasons.terms().isEmpty() ? ": no term stands out" : ""));
            reasons.notes().forEach(Terminal::say);
            output.showTimesIn(scope.span.givenZone());
            output.print(COLUMNS, rows -> reasons.terms().forEach(term -> rows.accept(row(term))));
        });
    }

    private ObjectNode row(Reasons.Term term) {
        String example = term.examples().isEmpty() ? "" : term.examples().get(0).text();
        return output.format() == OutputFlags.Format.JSONL
                ? term.json()
                : term.json().retain(COLUMNS).put("example", example);
    }
}
