package dev.tweetstorm.cli;

import dev.tweetstorm.topology.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.lang3.ArrayUtils;

/** Gives commands a server that is already running, which saves each test the start of its own. */
record User(Path folder, TestDatabase db) {
    User(Path folder) {
        this(folder, new TestDatabase());
    }

    /** Through the launcher, with the server as its embedded one. */
    Launch start(String... arguments) throws IOException {
        return Launch.start(folder, Launch.QUICK, placed(arguments));
    }

    /** The same, for a command that must succeed. */
    Launch.Ended launch(String... arguments) throws IOException, InterruptedException {
        return start(arguments).closeInput().end().ok();
    }

    /** In this JVM, which already holds the server's locks, so the command gets the server's address. */
    Launch.Ended run(String... arguments) {
        return InJvm.run(
                folder,
                ArrayUtils.addAll(
                        placed(arguments),
                        "--set=asterixdb.url=" + db.client.url(),
                        "--set=asterixdb.feed-socket=127.0.0.1:0"));
    }

    Launch.Ended ok(String... arguments) {
        return run(arguments).ok();
    }

    String[] placed(String... arguments) {
        return ArrayUtils.addAll(
                arguments, "--data-dir", TestDatabase.FOLDER.toString(), "--set=asterixdb.dataverse=" + db.dataverse);
    }
}
