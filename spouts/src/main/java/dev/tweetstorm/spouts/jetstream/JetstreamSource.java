package dev.tweetstorm.spouts.jetstream;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import java.util.List;

/** A Jetstream server, by its address or as the public one. */
public record JetstreamSource(String url, Settings settings) implements Source {
    private static final String NAME = "jetstream";

    public JetstreamSource {
        url = url.equals(NAME) ? JetstreamReader.PUBLIC : url;
        var unused = JetstreamReader.subscription(url);
    }

    @Override
    public List<String> aliases() {
        return List.of(NAME);
    }

    @Override
    public SourceReader open(Context context) {
        return new JetstreamReader(url, settings, context.storage().checkpoints());
    }
}
