package dev.tweetstorm.cli.insight;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.rows.OutputFlags;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Topic;
import dev.tweetstorm.insights.Events;
import dev.tweetstorm.insights.PostDates;
import dev.tweetstorm.insights.events.Event;
import dev.tweetstorm.insights.why.EventSource;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "events", description = "List the moves of mood and of volume, the most important first.")
public final class EventsCommand implements Runnable {
    private static final List<String> COLUMNS =
            List.of("topic", "kind", "start", "end", "size", "posts", "usualPosts", "mood", "usualMood");

    @Option(names = "--topic", paramLabel = "NAME", description = "Only of this topic, or of all (default: of each).")
    @Nullable
    String topic;

    @Mixin
    Scope scope;

    @Mixin
    SettingFlags flags;

    @Mixin
    OutputFlags output;

    @Override
    public void run() {
        scope.use(flags.settings(), (figures, times) -> {
            Events.Found found = EventSource.eventsIn(
                    figures, topic == null ? null : Scope.topicOf(figures.corpus(), topic), times.from(), times.to());
            List<Event> events = found.events();
            output.showTimesIn(scope.span.givenZone());
            output.print(
                    COLUMNS,
                    rows -> events.forEach(event -> rows.accept(
                            scope.span.isGiven()
                                    ? event.json().put("partlyOutside", event.exceeds(times.from(), times.to()))
                                    : event.json())));
            found.coverage()
                    .notes(topic, times.from(), times.to(), times.zone())
                    .forEach(Terminal::say);
            PostDates.of(figures).undatedNote(times.from(), times.to()).ifPresent(Terminal::say);
            figures.leftOut(requireNonNullElse(topic, Topic.ALL), times.from(), times.to())
                    .ifPresent(Terminal::say);
            Terminal.say(
                    events.isEmpty()
                            ? "No events"
                            : "For an event's reasons: tweetstorm why --event ID"
                                    + (figures.query() == null ? "" : ", with the same --filter"));
        });
    }
}
