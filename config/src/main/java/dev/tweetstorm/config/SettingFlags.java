package dev.tweetstorm.config;

import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.read.Role;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The flags that set settings. Named flags win over --set, and --set wins over the file. */
public final class SettingFlags {

    public static final String MODEL_NAMES = "default, thesis, a model's file or folder, or hf:OWNER/NAME";

    @Spec(Spec.Target.MIXEE)
    CommandSpec command;

    @Option(names = "--config", paramLabel = "FILE", description = "A YAML file of settings; see docs/settings.md.")
    @Nullable
    Path file;

    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One setting; may be repeated.")
    List<String> assignments = new ArrayList<>();

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "Where data lasts (default: ~/.local/share/tweetstorm).")
    @Nullable
    String dataDir;

    @Option(names = "--json", description = "Give the result as JSON.")
    public boolean json;

    /** A mixin that gives a command some of the shared flags. */
    @Command
    abstract static class Group {
        private final List<Flag> flags;

        Group(Flag... flags) {
            this.flags = List.of(flags);
        }

        @Spec
        void declareIn(CommandSpec mixin) {
            flags.forEach(flag -> mixin.addOption(flag.newOption()));
        }
    }

    public static final class EngineName extends Group {
        public EngineName() {
            super(Flag.ENGINE);
        }
    }

    public static final class Transformer extends Group {
        public Transformer() {
            super(Flag.MODEL_LABELS, Flag.INT8);
        }
    }

    public static final class Escalate extends Group {
        public Escalate() {
            super(Flag.ESCALATE, Flag.ESCALATE_SHARE);
        }
    }

    public static final class Scoring extends Group {
        public Scoring() {
            super(Flag.ENGINE, Flag.MODEL, Flag.MODEL_LABELS, Flag.INT8, Flag.ESCALATE, Flag.ESCALATE_SHARE);
        }
    }

    public static final class Database extends Group {
        public Database() {
            super(Flag.ASTERIXDB);
        }
    }

    public static final class Input extends Group {
        public Input() {
            super(
                    Flag.ENCODING,
                    Flag.TEXT_COLUMN,
                    Flag.ID_COLUMN,
                    Flag.DATE_COLUMN,
                    Flag.AUTHOR_COLUMN,
                    Flag.LANG_COLUMN,
                    Flag.LIKES_COLUMN,
                    Flag.REPOSTS_COLUMN,
                    Flag.REPLIES_COLUMN,
                    Flag.FOLLOWERS_COLUMN,
                    Flag.URL_COLUMN,
                    Flag.ZONE,
                    Flag.DATE_ORDER);
        }
    }

    /** The flags for a file of which only the texts are read. */
    public static final class Texts extends Group {
        public Texts() {
            super(Flag.ENCODING, Flag.TEXT_COLUMN);
        }
    }

    /** The flags of a topology, in local mode and on a cluster. */
    public static final class Topology extends Group {
        public Topology() {
            super(Flag.values());
        }
    }

    public static final class Alert extends Group {
        public Alert() {
            super(Flag.ALERT);
        }
    }

    public static final class Keep extends Group {
        public Keep() {
            super(Flag.KEEP);
        }
    }

    public static final class Target {
        @Option(
                names = "--target-column",
                paramLabel = "NAME",
                description = "The column or JSON field with a name, towards which the sentiment is meant.")
        @Nullable
        String column;
    }

    public static final class Annotate extends Group {
        public Annotate() {
            super(Flag.ANNOTATE);
        }
    }

    public static final class Track extends Group {
        public Track() {
            super(Flag.TRACK);
        }
    }

    public Settings settings() {
        return settingsOver(Map.of());
    }

    /** Returns the settings, with {@code preset} as the command's own defaults. */
    public Settings settingsOver(Map<String, String> preset) {
        Map<String, String> values = new HashMap<>(preset);
        values.putAll(file == null ? Map.of() : SettingsFile.read(file));
        values.putAll(assigned());
        for (Flag flag : Flag.values()) {
            OptionSpec option = command.findOption(flag.typed);
            // Other commands have a --to, a --keep, a --zone and a --labels that mean something else.
            boolean meansOther = (flag == Flag.TO || flag == Flag.KEEP || flag == Flag.ZONE || flag == Flag.LABELS)
                    && option != null
                    && !flag.equals(option.userObject());
            if (flag.setting != null && !meansOther) {
                take(option, flag.setting, values);
            }
        }
        // Each of these flags is declared where it is used.
        for (Setting<?> setting : List.of(Keys.DATA_DIR, Keys.NIMBUS, Keys.RETENTION, Keys.column(Role.TARGET))) {
            take(command.findOption(Keys.flagOf(setting)), setting, values);
        }
        Map<String, String> tracked = new HashMap<>();
        Optional.ofNullable(command.findOption("--track"))
                .map(OptionSpec::<List<String>>getValue)
                .ifPresent(all -> all.forEach(topic -> Topic.track(topic, tracked)));
        values.putAll(tracked);
        Optional.ofNullable(command.findOption("--annotate"))
                .map(OptionSpec::<List<String>>getValue)
                .ifPresent(all -> values.put(Keys.ANNOTATE.key(), String.join(",", all)));
        Settings settings = Settings.DEFAULTS.with(values);
        OptionSpec share = command.findOption("--escalate-share");
        if (share != null
                && share.getValue() != null
                && settings.get(Keys.ESCALATE).isEmpty()) {
            throw new UsageException("--escalate-share needs --escalate");
        }
        return settings;
    }

    private static void take(@Nullable OptionSpec option, Setting<?> setting, Map<String, String> values) {
        if (option != null && !option.isMultiValue() && option.getValue() != null) {
            values.put(setting.key(), option.getValue().toString());
        }
    }

    private Map<String, String> assigned() {
        Map<String, String> values = new HashMap<>();
        for (String assignment : assignments) {
            String[] parts = assignment.split("=", 2);
            if (parts.length < 2) {
                throw new UsageException("--set takes KEY=VALUE, not '" + assignment + "'");
            }
            if (values.put(parts[0], parts[1]) != null) {
                throw new UsageException("--set gives " + parts[0] + " twice");
            }
        }
        return values;
    }
}
