package dev.tweetstorm.cli;

import dev.tweetstorm.cli.common.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a completion script for bash and zsh. Use it as: source <(tweetstorm completion)")
public final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        Terminal.result(AutoComplete.bash("tweetstorm", Main.commandLine()));
    }
}
