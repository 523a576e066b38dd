package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The archive, as someone installs it. */
class ArchiveIT {
    @TempDir
    Path folder;

    @Test
    void itRunsFromAnyPathThroughALinkWithoutRootOrMaven() throws Exception {
        Path archive = FileUtils.listFiles(new File("target"), new String[] {"tar.gz"}, false)
                .iterator()
                .next()
                .toPath();
        Path place = Files.createDirectory(folder.resolve("my programs"));
        assertThat(new ProcessBuilder("tar", "-xzf", archive.toString(), "--strip-components=1", "-C", place.toString())
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
        Path link = Files.createSymbolicLink(folder.resolve("ts"), Path.of("my programs/tweetstorm"));
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
        List<String> launcher = System.getProperty("user.name").equals("root")
                ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", link.toString())
                : List.of(link.toString());

        Launch.Ended run = Launch.start(launcher, folder, Map.of(), "run", "my programs/examples/tweets.jsonl")
                .end();
        assertThat(run.out()).as(run.err()).contains("20 stored", "Engine: simd");
        assertThat(run.err()).doesNotContain("Building");
        assertThat(Launch.start(launcher, folder, Map.of(), "--version").end().out())
                .matches("tweetstorm \\d+\\.\\d+\\.\\d+.*\n");
        assertThat(place.resolve("tweetstorm-topology.jar")).exists();
    }

    @Test
    void bashCompletesCommandsAndFlags() throws Exception {
        Files.writeString(
                folder.resolve("completion"), Launch.ok(folder, "completion").out());
        String complete =
                "source ./completion; COMP_LINE=\"$*\"; COMP_WORDS=(\"$@\"); COMP_CWORD=$(($# - 1)); _complete_tweetstorm; echo \"${COMPREPLY[@]}\"";
        List<String> bash = List.of("bash", "-c", complete, "bash", "tweetstorm");
        assertThat(Launch.start(bash, folder, Map.of(), "dead").end().out()).isEqualTo("dead-letters\n");
        assertThat(Launch.start(bash, folder, Map.of(), "delete", "--dry").end().out())
                .isEqualTo("--dry-run\n");
    }
}
