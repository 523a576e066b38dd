package dev.tweetstorm.cli;

import dev.tweetstorm.access.Scratch;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.cli.data.CorporaCommand;
import dev.tweetstorm.cli.data.DbCommand;
import dev.tweetstorm.cli.data.DeleteCommand;
import dev.tweetstorm.cli.data.InspectCommand;
import dev.tweetstorm.cli.data.QueryCommand;
import dev.tweetstorm.cli.data.RescoreCommand;
import dev.tweetstorm.cli.data.SearchCommand;
import dev.tweetstorm.cli.data.TopicsCommand;
import dev.tweetstorm.cli.data.TrendsCommand;
import dev.tweetstorm.cli.generate.GenerateCommand;
import dev.tweetstorm.cli.insight.AlertsCommand;
import dev.tweetstorm.cli.insight.EventsCommand;
import dev.tweetstorm.cli.insight.LabelsCommand;
import dev.tweetstorm.cli.insight.ReportCommand;
import dev.tweetstorm.cli.insight.SummaryCommand;
import dev.tweetstorm.cli.insight.ThemesCommand;
import dev.tweetstorm.cli.insight.WhyCommand;
import dev.tweetstorm.cli.letters.DeadLettersCommand;
import dev.tweetstorm.cli.model.ClassifyCommand;
import dev.tweetstorm.cli.model.ModelCommand;
import dev.tweetstorm.cli.model.UdfCommand;
import dev.tweetstorm.cli.run.DashboardCommand;
import dev.tweetstorm.cli.run.DemoCommand;
import dev.tweetstorm.cli.run.RunCommand;
import dev.tweetstorm.cli.train.EvaluateCommand;
import dev.tweetstorm.cli.train.TrainCommand;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns every failure into one line and an exit status. */
@Command(
        name = "tweetstorm",
        description = "Scores the sentiment of tweets on Apache Storm, and stores them in Apache AsterixDB.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        abbreviateSynopsis = true,
        usageHelpWidth = 100)
public final class Main {
    static final int FAILURE = 1;
    static final int WRONG_USAGE = 2;

    private static final List<Class<?>> COMMANDS = new ArrayList<>(List.of(
            RunCommand.class,
            DemoCommand.class,
            DashboardCommand.class,
            SummaryCommand.class,
            ReportCommand.class,
            EventsCommand.class,
            WhyCommand.class,
            AlertsCommand.class,
            TrendsCommand.class,
            ClassifyCommand.class,
            InspectCommand.class,
            SearchCommand.class,
            QueryCommand.class,
            CorporaCommand.class,
            TopicsCommand.class,
            ThemesCommand.class,
            LabelsCommand.class,
            RescoreCommand.class,
            TrainCommand.class,
            EvaluateCommand.class,
            ModelCommand.class,
            GenerateCommand.class,
            DeadLettersCommand.class,
            DeleteCommand.class,
            DbCommand.class,
            UdfCommand.class,
            DoctorCommand.class,
            MissingBenchCommand.class,
            CompletionCommand.class));

    private Main() {}

    /** Runs the command line with the benchmarks' command, which is in a jar of its own. */
    public static void runWithBench(Class<?> bench, String[] arguments) {
        COMMANDS.set(COMMANDS.indexOf(MissingBenchCommand.class), bench);
        main(arguments);
    }

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        loadVectorModule();
        int status = execute(arguments);
        Scratch.discard();
        // Storm leaves threads that never end, and shutdown hooks that sleep.
        Runtime.getRuntime().halt(status);
    }

    static CommandLine commandLine(String... arguments) {
        CommandLine line = new CommandLine(new Main());
        line.getCommandSpec().version("tweetstorm " + Main.class.getPackage().getImplementationVersion());
        // Reading every command's annotations takes a tenth of a second, so only the one that is named is read.
        List<Class<?>> named = COMMANDS.stream()
                .filter(type -> arguments.length > 0
                        && type.getAnnotation(Command.class).name().equals(arguments[0]))
                .toList();
        (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
        return line;
    }

    static int execute(String... arguments) {
        CommandLine line = commandLine(arguments);
        Optional.ofNullable(line.getSubcommands().get("search"))
                .ifPresent(search -> search.setUnmatchedOptionsArePositionalParams(true));
        line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((fault, command, parsed) -> report(fault))
                .setParameterExceptionHandler((fault, all) -> {
                    Terminal.error(fault.getMessage() + "; see "
                            + fault.getCommandLine().getCommandSpec().qualifiedName() + " --help");
                    return WRONG_USAGE;
                });
        if (arguments.length == 0) {
            line.usage(System.err);
            return WRONG_USAGE;
        }
        try {
            return line.execute(withQueriesApart(arguments));
        } catch (Error e) {
            return report(e);
        }
    }

    /** Puts a space before a query such as -has:links, which would otherwise be read as the flag -h and more. */
    private static String[] withQueriesApart(String[] arguments) {
        String[] apart = arguments.clone();
        for (int i = 1; i < apart.length; i++) {
            if (apart[i].matches("(?s)-[hV].+")
                    && (apart[0].equals("search") || apart[i - 1].matches("--filter|--exclude|--keywords"))) {
                apart[i] = " " + apart[i];
            }
        }
        return apart;
    }

    static int report(Throwable fault) {
        if (fault instanceof CompletionException && fault.getCause() != null) {
            return report(fault.getCause());
        }
        if (fault instanceof IOException failed) {
            return report(UserException.cannot("go on", failed));
        }
        if (fault instanceof Terminal.OutputClosed) {
            return FAILURE;
        }
        if (fault instanceof OutOfMemoryError) {
            Terminal.error("out of memory; give it more, as with TWEETSTORM_JAVA_OPTS=-Xmx4g");
        } else if (fault instanceof UserException || fault instanceof InvalidPathException) {
            Terminal.error(String.valueOf(fault.getMessage()));
        } else {
            Terminal.error("an unexpected error, which is a bug:");
            fault.printStackTrace(System.err);
        }
        return fault instanceof UsageException ? WRONG_USAGE : FAILURE;
    }

    /** Does what --add-modules does, without the warning that the JVM would print before every command. */
    private static void loadVectorModule() {
        try {
            Class.forName("jdk.internal.module.Modules")
                    .getMethod("loadModule", String.class)
                    .invoke(null, "jdk.incubator.vector");
        } catch (ReflectiveOperationException e) {
            // The simd engine then says which flag it needs.
        }
    }
}
