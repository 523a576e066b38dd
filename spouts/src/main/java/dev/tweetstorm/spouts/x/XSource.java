package dev.tweetstorm.spouts.x;

import dev.tweetstorm.config.Keys;
import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.live.HttpApi;
import dev.tweetstorm.spouts.live.LiveReader;
import dev.tweetstorm.spouts.live.Token;
import dev.tweetstorm.tweets.faults.UsageException;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Digest;
import java.util.function.Consumer;
import okhttp3.HttpUrl;

/** X's filtered stream, or with {@code x:search} its search of the last seven days. */
public record XSource(String name, Settings settings) implements Source {
    private static final String STREAM = "x:";
    private static final String SEARCH = "x:search";
    private static final String VARIABLE = "X_BEARER_TOKEN";

    public XSource {
        if (!name.equals(STREAM) && !name.equals(SEARCH)) {
            throw new UsageException("there is no source " + name + "; give " + STREAM + " or " + SEARCH
                    + ", and say with --track which posts to take");
        }
        if (settings.get(Keys.MAX_POSTS).isEmpty()) {
            throw new UsageException(
                    "X charges for each post, so give --max-posts: the most that this corpus may take, over all of its runs");
        }
        HttpUrl url = HttpUrl.parse(settings.get(Keys.X_URL));
        if (url == null || !HttpApi.isSafe(url)) {
            throw new UsageException("x.url must be an address that starts with https://, as the token is sent to it");
        }
    }

    private Token token() {
        Token token = Token.of(settings.get(Keys.X_TOKEN_FILE), VARIABLE);
        if (!token.isPresent()) {
            throw new UserException("X needs your app's bearer token; put it in " + VARIABLE
                    + ", or in the file that x.token-file names");
        }
        return token;
    }

    @Override
    public void check(boolean onCluster, Consumer<String> notices) {
        if (!onCluster) {
            var unused = token();
        }
    }

    @Override
    public boolean isNamed(String origin, String named) {
        return origin.equals(name) && named.equals(name);
    }

    /** The stream and the search share one position, so the one goes on where the other has ended. */
    @Override
    public SourceReader open(Context context) {
        String id = new Digest()
                .add(STREAM)
                .add(settings.get(Keys.NAME))
                .add(settings.get(Keys.CORPUS))
                .add(settings.get(Keys.STORE) ? "" : settings.get(Keys.TO))
                .finish();
        return new LiveReader(
                new LiveReader.Identity("x", name, id),
                new XProtocol(new HttpApi(token()), settings, name.equals(STREAM)),
                context.storage());
    }
}
