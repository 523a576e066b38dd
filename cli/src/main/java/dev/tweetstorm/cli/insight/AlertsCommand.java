package dev.tweetstorm.cli.insight;

import dev.tweetstorm.alerts.Message;
import dev.tweetstorm.alerts.Webhook;
import dev.tweetstorm.cli.common.Terminal;
import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.SettingFlags;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.tweets.UserException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "alerts",
        description = "Try the webhook to which run --alert posts.",
        subcommands = AlertsCommand.TestCommand.class)
public final class AlertsCommand {
    @Command(name = "test", description = "Send one made-up alert.")
    static final class TestCommand implements Runnable {
        @Parameters(arity = "0..1", paramLabel = "URL", description = "The same as --alert.")
        @Nullable
        String url;

        @Mixin
        SettingFlags.Alert alert;

        @Mixin
        SettingFlags flags;

        @Override
        public void run() {
            Settings settings =
                    url == null ? flags.settings() : flags.settings().with(Keys.ALERT, url);
            try {
                new Webhook(settings.get(Keys.ALERT)).post(Message.test(settings));
            } catch (Webhook.Refused e) {
                throw new UserException("the alert was not sent: " + e.getMessage(), e);
            }
            Terminal.result(flags.json, Terminal.object().put("sent", true), "The receiver took the alert");
        }
    }
}
