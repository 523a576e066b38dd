package dev.tweetstorm.models.dl4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tweetstorm.models.TestModels;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.lstm.LstmModel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.deeplearning4j.util.ModelSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class Dl4jZipTest {
    private static final LstmModel MODEL = TestModels.random(4, 3, 3, 7, 1);
    private static final List<String> WORDS = MODEL.vocabulary().words();

    @TempDir
    Path folder;

    private Path plainZip() throws IOException {
        Path zip = folder.resolve("plain.zip");
        ModelSerializer.writeModel(Networks.load(MODEL.weights(), 7), zip.toFile(), true);
        return zip;
    }

    private LstmModel read(Path zip, String vocabulary) throws IOException {
        return Dl4jZip.read(
                zip, new Dl4jZip.Given("m", Files.writeString(folder.resolve("words"), vocabulary), List.of(), 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"default", "thesis"})
    void anExportedModelOpensInDl4jAndComesBackTheSame(String name) throws IOException {
        LstmModel model = Models.lstm(name);
        Path zip = folder.resolve("model.zip");
        Dl4jZip.write(model, zip);
        assertThat(Networks.weightsOf(ModelSerializer.restoreMultiLayerNetwork(zip.toFile()))
                        .recurrent())
                .isEqualTo(model.weights().recurrent());
        assertThat(Dl4jZip.read(zip, new Dl4jZip.Given("other", null, List.of(), 0))
                        .id())
                .isEqualTo(model.id());
    }

    private static String indexed(String format, String separator) {
        return IntStream.range(0, WORDS.size())
                .mapToObj(i -> String.format(format, WORDS.get(i), i + 1))
                .sorted()
                .collect(Collectors.joining(separator));
    }

    @Test
    void aVocabularyIsReadHoweverItWasSaved() throws IOException {
        for (String text : List.of(
                String.join("\n", WORDS),
                "\uFEFF<pad>\r\n" + String.join("\r\n", WORDS) + "\r\n\r\n",
                "word;index\n" + indexed("%s;%d", "\n"),
                indexed("%s\t%d", "\n"),
                "My words\nRows,1\n,word\n" + indexed("%2$d,%1$s", "\n,\n"),
                indexed("%s,%d.0,", "\n"),
                "{" + indexed("\"%s\": %d", ",") + "}")) {
            LstmModel model = read(plainZip(), text);
            assertThat(model.vocabulary().words()).isEqualTo(WORDS);
            TestModels.assertAgree(
                    TestModels.scalar(model), TestModels.scalar(MODEL), List.of(TestModels.tokens(20, 7, 1)), 0);
        }
    }

    @Test
    void whatDoesNotFitIsRefusedWithItsCause() throws IOException {
        assertThatThrownBy(() -> read(plainZip(), "a\nb")).hasMessageContaining("the vocabulary has 2");
        assertThatThrownBy(() -> Dl4jZip.read(plainZip(), new Dl4jZip.Given("m", null, List.of(), 0)))
                .hasMessageContaining("give --vocabulary");
        for (String row : List.of("%s,%d,checked", "%s,7,%d")) {
            assertThatThrownBy(() -> read(plainZip(), indexed(row, "\n"))).hasMessageContaining("keep only its words");
        }
        Path cut = Files.write(folder.resolve("cut.zip"), Arrays.copyOf(Files.readAllBytes(plainZip()), 500));
        assertThatThrownBy(() -> read(cut, "a")).hasMessageContaining("cut short");
    }
}
