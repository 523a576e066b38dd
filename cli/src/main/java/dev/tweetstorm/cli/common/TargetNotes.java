package dev.tweetstorm.cli.common;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.tweets.read.Role;

/** Tells the user where targets are asked for and cannot be had. */
public final class TargetNotes {
    private TargetNotes() {}

    public static boolean hasTargetColumn(Settings settings) {
        return !settings.get(Keys.column(Role.TARGET)).isEmpty();
    }

    /** Returns the part of a model that judges the input's labelled rows. */
    public static Model modelFor(Settings settings, Model model) {
        if (!hasTargetColumn(settings)) {
            return model;
        }
        sayIfWholePosts(model);
        return model.forMarkedTexts();
    }

    public static void sayIfWholePosts(Model model) {
        if (model.targetModel().isEmpty()) {
            Terminal.say("Model " + model.id() + " knows no targets, so it judges whole posts");
        }
    }

    public static void sayUnnamed(long rows) {
        if (rows > 0) {
            Terminal.say(Terminal.format("Judged as whole posts, as they do not name their target: %,d.", rows));
        }
    }
}
