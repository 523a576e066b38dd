package dev.tweetstorm.cli;

import dev.tweetstorm.topology.TestDatabase;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Starts commands on an embedded server that is already running, which saves each test the start of its own. */
record User(Path folder, TestDatabase db) {
    User(Path folder) {
        this(folder, new TestDatabase());
    }

    Launch start(String... arguments) throws IOException {
        Stream<String> place =
                Stream.of("--data-dir=" + TestDatabase.FOLDER, "--set=asterixdb.dataverse=" + db.dataverse);
        return Launch.start(
                folder, Launch.QUICK, Stream.concat(Stream.of(arguments), place).toArray(String[]::new));
    }

    Launch.Ended run(String... arguments) throws IOException, InterruptedException {
        return start(arguments).closeInput().end();
    }

    Launch.Ended ok(String... arguments) throws IOException, InterruptedException {
        return run(arguments).ok();
    }
}
