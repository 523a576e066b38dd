package dev.tweetstorm.models.lstm;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.models.TestModels;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ModelFileTest {
    private static final LstmModel MODEL = TestModels.random(3, 4, 3, 7, 1);
    private static final byte[] FILE = written();

    private static byte[] written() {
        try {
            Path file = Files.createTempFile("model", ".safetensors");
            ModelFile.write(MODEL, file);
            byte[] bytes = Files.readAllBytes(file);
            Files.delete(file);
            return bytes;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static LstmModel edited(Consumer<Safetensors> edit) {
        Safetensors content = Safetensors.parse(FILE);
        content.metadata().remove("sha256");
        edit.accept(content);
        return ModelFile.parse("m", content.toBytes(false));
    }

    @Test
    void comesBackAsItWasWritten() {
        assertThat(ModelFile.parse("m", FILE)).usingRecursiveComparison().isEqualTo(MODEL);
    }

    @Test
    void aNetworkForTargetsComesBackWithItsOwnWordsAndLength() {
        LstmWeights weights = LstmWeights.random(3, 2, 5, 3, 1);
        Arrays.fill(weights.embedding(), 0.375f);
        LstmModel targets = ModelFile.assemble(
                new ModelCard("t", Sentiment.classes(3), List.of(), TokenRules.TARGETS, 9, "apart"),
                new Vocabulary(List.of("w", "TARGET")),
                weights);
        LstmModel both = ModelFile.withTargets(MODEL, targets);
        byte[] file = ModelFile.toBytes(both);
        assertThat(new String(file, ISO_8859_1)).contains("\"targets.embedding.weight\":{\"dtype\":\"BF16\"");
        LstmModel read = ModelFile.parse("m", file);
        assertThat(read.id()).isEqualTo(both.id()).isNotEqualTo(MODEL.id());
        assertThat(read)
                .usingRecursiveComparison()
                .ignoringFields("id", "targets")
                .isEqualTo(MODEL);
        assertThat(read.targets())
                .usingRecursiveComparison()
                .ignoringFields("id", "card.name")
                .isEqualTo(targets);
    }

    @Test
    void theChecksumIsOptionalAndPyTorchsTwoBiasesAdd() {
        LstmModel model = edited(
                content -> Arrays.fill(content.tensors().get("lstm.bias_hh_l0").values(), 1));
        assertThat(model.weights().bias()[5]).isEqualTo(MODEL.weights().bias()[5] + 1);
        assertThat(model.id()).isNotEqualTo(MODEL.id());
    }

    @Test
    void saysWhatIsWrongWithAFile() {
        assertThatThrownBy(() -> edited(content -> content.metadata().put("format_version", "3")))
                .hasMessageContaining("upgrade");
        assertThatThrownBy(() -> edited(content -> content.metadata().put("vocabulary", "a")))
                .hasMessageContaining("has shape [51, 3] and needs [2, 3]");
        assertThatThrownBy(() -> edited(content -> content.metadata().put("labels", "joy,anger")))
                .hasMessageContaining("labels");
        assertThatThrownBy(() ->
                        edited(content -> content.tensors().get("output.bias").values()[0] = Float.NaN))
                .hasMessageContaining("NaN");
    }

    @Property(seed = "1", tries = 2000)
    void aDamagedFileIsRefusedOrIsTheSameModel(@ForAll Random random, @ForAll boolean cut) {
        int at = random.nextInt(FILE.length);
        byte[] damaged = Arrays.copyOf(FILE, cut ? at : FILE.length);
        if (!cut) {
            damaged[at] ^= (byte) (1 << random.nextInt(8));
        }
        try {
            assertThat(ModelFile.parse("m", damaged).weights())
                    .usingRecursiveComparison()
                    .isEqualTo(MODEL.weights());
        } catch (UserException e) {
            assertThat(e).hasMessageStartingWith("model m ");
        }
    }
}
