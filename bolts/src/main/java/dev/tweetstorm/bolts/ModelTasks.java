package dev.tweetstorm.bolts;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.deploy.Deployment;
import dev.tweetstorm.models.deploy.LiveModel;
import dev.tweetstorm.tweets.RunObserver;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** How a task comes by its worker's {@link LiveModel}. */
final class ModelTasks {
    private static final Logger LOG = LoggerFactory.getLogger(ModelTasks.class);

    private ModelTasks() {}

    static LiveModel join(Deployment deployment, Settings settings, String run, Map<String, Object> storm, int task) {
        return LiveModel.join(
                deployment, run, settings.get(Keys.ENGINE), settings.modelMemory(), storm, task, message -> {
                    LOG.warn("{}", message);
                    RunObserver.of(run).notice(message);
                });
    }
}
