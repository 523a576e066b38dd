package dev.tweetstorm.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.access.Passwords;
import dev.tweetstorm.cli.common.Database;
import dev.tweetstorm.cli.common.LabellingNotes;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.common.TopicCounts;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.EngineChoice;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.publish.OutputTopics;
import dev.tweetstorm.topology.Progress;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.Totals;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.commons.lang3.StringUtils;

/** The summary that a run prints at its end. */
record RunSummary(Progress progress, Outcome outcome, Scorer first, Settings settings) {
    /** What the corpus says once the run is merged. {@code fresh} is how many of the run's posts were new to it. */
    record Outcome(OptionalLong fresh, Optional<TopicCounts> topics) {
        static final Outcome UNKNOWN = new Outcome(OptionalLong.empty(), Optional.empty());
    }

    private static final int LEAST_RATE_SHOWN = 10;

    void print(boolean json) {
        EngineChoice choice = first.choice();
        OptionalLong fresh = outcome.fresh;
        Optional<TopicCounts> topics =
                outcome.topics.filter(counts -> !counts.posts().isEmpty());
        Totals totals = progress.totals();
        long shed = progress.shed().total();
        progress.examples().forEach(letter -> Terminal.say("Rejected " + letter.describe()));
        double waited = ManagementFactory.getRuntimeMXBean().getUptime() / 1e3;
        long perSecond = Math.round(totals.stored() / waited);
        LabellingNotes labelling = new LabellingNotes(progress.labelling(), first.model());
        if (json) {
            labelling.lines().forEach(Terminal::say);
            shedding().forEach(Terminal::say);
            if (choice.isFallback()) {
                Terminal.say("Engine: " + choice.describe());
            }
            ObjectNode result = Terminal.object().put("read", progress.read()).put("stored", totals.stored());
            labelling.addTo(result);
            topics.ifPresent(counts -> {
                counts.posts().forEach(result.putObject("topics")::put);
                counts.warnings().forEach(Terminal::say);
            });
            fresh.ifPresent(count -> result.put("new", count).put("repeats", totals.stored() - count));
            Terminal.result(result.put("rejected", totals.rejected())
                    .put("skipped", totals.skipped())
                    .put("shed", shed)
                    .put("seconds", waited)
                    .put("tweetsPerSecond", perSecond)
                    .put("engine", engines())
                    .toString());
            return;
        }
        List<String> lines = new ArrayList<>();
        lines.add(Terminal.format(
                        "Read %,d records: %,d %s, %,d rejected, %,d skipped",
                        progress.read(),
                        totals.stored(),
                        settings.get(Keys.STORE) ? "stored" : "published",
                        totals.rejected(),
                        totals.skipped())
                + (shed > 0 ? Terminal.format(", %,d shed", shed) : "")
                + (progress.pending() > 0 ? Terminal.format(", %,d not confirmed", progress.pending()) : ""));
        if (fresh.isPresent() && fresh.getAsLong() < totals.stored()) {
            lines.add(Terminal.format(
                    "Of those stored, %,d are new and %,d are repeats",
                    fresh.getAsLong(), totals.stored() - fresh.getAsLong()));
        }
        for (Sentiment sentiment : Sentiment.values()) {
            if (totals.count(sentiment) > 0) {
                lines.add(Terminal.format(
                        "  %-9s%,12d %5.1f%%",
                        sentiment.label(), totals.count(sentiment), 100.0 * totals.count(sentiment) / totals.stored()));
            }
        }
        lines.addAll(labelling.lines());
        topics.ifPresent(counts -> {
            lines.add("Posts of each topic, in all of corpus "
                    + Terminal.oneLine(counts.corpus().id()) + ":");
            int width = Math.max(
                    9,
                    counts.posts().keySet().stream()
                            .mapToInt(String::length)
                            .max()
                            .orElse(0));
            counts.posts()
                    .forEach((topic, posts) ->
                            lines.add(Terminal.format("  %s%,12d", StringUtils.rightPad(topic, width), posts)));
            lines.addAll(counts.warnings());
        });
        lines.addAll(shedding());
        lines.add(Terminal.format("Time:   %.1f s from start to end", waited)
                + (perSecond < LEAST_RATE_SHOWN ? "" : Terminal.format(", which is %,d tweets/s", perSecond)));
        lines.add("Engine: " + (engines().equals(choice.engine().name()) ? choice.describe() : engines()) + ", model "
                + Terminal.oneLine(
                        progress.models().isEmpty() ? first.model().id() : String.join(", then ", progress.models())));
        if (!settings.get(Keys.TO).isEmpty() && totals.read() > 0) {
            OutputTopics results = new OutputTopics(settings);
            lines.add((progress.pending() > 0 ? "Published a part to " : "Published to ")
                    + settings.get(Keys.TO)
                    + (results.hasDeadLetters() && totals.rejected() > 0
                            ? ", with dead letters in the topic " + results.deadLetters()
                            : ""));
        }
        if (settings.get(Keys.STORE) && (totals.read() > 0 || progress.pending() == 0)) {
            lines.addAll(nextSteps());
        }
        Terminal.result(String.join("\n", lines));
    }

    private List<String> nextSteps() {
        List<String> lines = new ArrayList<>();
        lines.add("Stored in " + Database.describe(settings) + ". Try:");
        lines.add(command("query") + " " + Terminal.quoted("SELECT text, sentiment, score FROM Tweets LIMIT 5"));
        if (settings.get(Keys.FILTER) != Keys.Filter.OFF) {
            lines.add(command("summary")
                    + (settings.isDefault(Keys.CORPUS) ? "" : " --corpus " + Terminal.quoted(settings.get(Keys.CORPUS)))
                    + " --format table");
            lines.add(command("dashboard"));
            lines.add(command("report")
                    + (settings.isDefault(Keys.CORPUS) ? "" : " --corpus " + Terminal.quoted(settings.get(Keys.CORPUS)))
                    + " --out report.html");
        }
        if (progress.totals().rejected() > 0) {
            lines.add(command("dead-letters list --format table"));
        }
        return lines;
    }

    private List<String> shedding() {
        List<String> lines = new ArrayList<>();
        Progress.Shed shed = progress.shed();
        shed.dropped().forEach((name, tweets) -> lines.add(Terminal.format("Class %s dropped %,d", name, tweets)));
        shed.deferred().forEach((name, tweets) -> lines.add(Terminal.format("Class %s deferred %,d", name, tweets)));
        if (shed.spooled() > 0) {
            lines.add(Terminal.format(
                    "%,d are still in the spool; the next run with this name and corpus stores them", shed.spooled()));
        }
        return lines;
    }

    private String engines() {
        return progress.engines().isEmpty() ? first.engine().name() : String.join("+", progress.engines());
    }

    private String command(String name) {
        StringBuilder command = new StringBuilder(
                "  " + Terminal.quoted(System.getProperty("tweetstorm.command", "tweetstorm")) + " " + name);
        if (!settings.get(Keys.URL).isEmpty()) {
            command.append(" --asterixdb ").append(Terminal.quoted(Passwords.hiddenIn(settings.get(Keys.URL))));
        } else if (!settings.isDefault(Keys.DATA_DIR)) {
            command.append(" --data-dir ")
                    .append(Terminal.quoted(settings.get(Keys.DATA_DIR).toString()));
        }
        if (!settings.isDefault(Keys.DATAVERSE)) {
            command.append(" --set asterixdb.dataverse=").append(settings.get(Keys.DATAVERSE));
        }
        return command.toString();
    }
}
