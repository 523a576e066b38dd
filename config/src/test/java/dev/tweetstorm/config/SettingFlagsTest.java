package dev.tweetstorm.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.tweets.read.Role;
import java.util.Map;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

class SettingFlagsTest {
    static final class Run {
        @Mixin
        SettingFlags flags;

        @Mixin
        SettingFlags.Topology topology;
    }

    static final class Search {
        @Mixin
        SettingFlags flags;

        @Option(names = "--corpus")
        String corpus;

        @Option(names = "--to")
        String before;
    }

    @Test
    void aSharedFlagSetsItsSettingAndWinsOverSet() {
        String line = "--int8 --corpus a --set corpus=b --text-column body --to kafka://h/t --track x=1 --track x=2";
        Settings settings =
                CommandLine.populateCommand(new Run(), line.split(" ")).flags.settings();

        assertThat(settings.get(Keys.INT8)).isTrue();
        assertThat(settings.isSet(Keys.ONLY_TRACKED)).isFalse();
        assertThat(settings.get(Keys.CORPUS)).isEqualTo("a");
        assertThat(settings.get(Keys.TO)).isEqualTo("kafka://h/t");
        assertThat(settings.readOptions().columns()).isEqualTo(Map.of(Role.TEXT, "body"));
        assertThat(Topic.all(settings)).containsExactly(new Topic("x", "1,2"));
    }

    @Test
    void aCommandsOwnFlagSetsTheSettingUnlessItMeansSomethingElse() {
        Settings settings = CommandLine.populateCommand(new Search(), "--corpus", "a", "--to", "2026-01-31")
                .flags
                .settings();

        assertThat(settings.get(Keys.CORPUS)).isEqualTo("a");
        assertThat(settings.isSet(Keys.TO)).isFalse();
    }
}
