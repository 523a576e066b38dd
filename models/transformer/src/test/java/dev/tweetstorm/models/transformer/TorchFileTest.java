package dev.tweetstorm.models.transformer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Marks;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests files that PyTorch wrote against the probabilities that Python's transformers gave. The make.py beside them writes both. */
class TorchFileTest {
    private static final Path WRITTEN = Path.of("src/test/resources/dev/tweetstorm/models/transformer/torch");
    private static final String[] TEXTS = {
        "what a good day", "the days is loving zzz", "i hate it\nso @you can't http://x.co/1"
    };

    @TempDir
    Path folder;

    private static float[] probabilities(Model model, String... texts) {
        try (Scorer scorer = Scorer.open(model, "auto")) {
            return scorer.scoreAll(Samples.chunk(texts)).probabilities();
        }
    }

    private static float[] expected(String name) throws IOException {
        return ArrayUtils.toPrimitive(
                Stream.of(Files.readString(WRITTEN.resolve(name).resolve("expected.txt"))
                                .strip()
                                .split(" "))
                        .map(Float::valueOf)
                        .toArray(Float[]::new));
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "before-zips", "shards", "multi-label", "bertweet", "bertweet-normalizing"})
    void agreesWithPython(String name) throws IOException {
        try (Model model = Models.load(WRITTEN.resolve(name).toString(), 0)) {
            assertThat(probabilities(model, TEXTS)).containsExactly(expected(name), within(1e-4f));
            assertThat(model.targetModel()).isEmpty();
        }
    }

    @Test
    void aModelOfAspectsGetsTheTargetAsItsSecondText() throws IOException {
        try (Model model = Models.load(WRITTEN.resolve("tiny-absa").toString(), 0)) {
            Model targets = model.targetModel().orElseThrow();
            String text = "what a day";
            TokenIds pair = (TokenIds) targets.encode(
                    Samples.chunk("what " + Marks.OPEN + "a day" + Marks.CLOSE).tweets());
            assertThat(pair.ids())
                    .hasSize(((TokenIds) model.encode(Samples.chunk(text).tweets())).ids().length + 3);
            Config config = Config.read("", WRITTEN.resolve("tiny-absa/config.json"));
            try (Subwords subwords = new Subwords(WRITTEN.resolve("tiny-absa"), config, false);
                    Scorer scorer = Scorer.open(targets, "auto")) {
                assertThat(subwords.ids(text, "a day")).containsExactly(pair.ids());
                TokenIds pairs = TokenIds.of(Stream.of(TEXTS)
                        .map(each -> subwords.ids(each, "a day"))
                        .toList());
                assertThat(scorer.engine().probabilities(List.of(pairs)).get(0))
                        .containsExactly(expected("tiny-absa"), within(1e-4f));
            }
        }
    }

    @Test
    void aFileThatNamesCodeIsRefused() throws IOException {
        PathUtils.copyDirectory(WRITTEN.resolve("zip"), folder);
        Files.copy(
                WRITTEN.resolve("code.bin"), folder.resolve("pytorch_model.bin"), StandardCopyOption.REPLACE_EXISTING);
        assertThatThrownBy(() -> Models.load(folder.toString(), 0))
                .isInstanceOf(UserException.class)
                .hasMessageContainingAll("posix.getcwd", "never run");
    }

    @ParameterizedTest
    @ValueSource(strings = {"zip", "before-zips"})
    void aCutFileIsRefusedAndAChangedOneCausesNoOtherFault(String name) throws IOException {
        byte[] whole = Files.readAllBytes(WRITTEN.resolve(name).resolve("pytorch_model.bin"));
        Config config = Config.read(name, WRITTEN.resolve(name).resolve("config.json"));
        Path file = folder.resolve("pytorch_model.bin");
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            Files.write(file, Arrays.copyOf(whole, random.nextInt(whole.length)));
            assertThatThrownBy(() -> new Tensors(config, List.of(file))).isInstanceOf(UserException.class);
            byte[] changed = whole.clone();
            changed[random.nextInt(3_000)] = (byte) random.nextInt();
            Files.write(file, changed);
            assertThat(catchThrowable(() -> new Tensors(config, List.of(file)).values("pooler.dense.weight")))
                    .matches(fault -> fault == null || fault instanceof UserException || fault instanceof IOException);
        }
    }
}
