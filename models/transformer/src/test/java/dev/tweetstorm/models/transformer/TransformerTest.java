package dev.tweetstorm.models.transformer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.tweetstorm.models.GpuAllotment;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.Predictions;
import dev.tweetstorm.models.Scorer;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.Chunk;
import dev.tweetstorm.tweets.ModelSpec;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransformerTest {
    @Test
    void aWorkerTriesItsOwnGpuFirst() {
        assertThat(Sessions.devices(new GpuAllotment(2, 1))).containsExactly(2, 1, 0);
        assertThat(Sessions.devices(GpuAllotment.ofThisProcess())).containsExactly(0);
    }

    private static final Chunk POSTS = Samples.chunk(
            "What a good day!", "i hate it", "so", "the days is loving 😍 \0 zzz", "good ".repeat(36), "it is bad");

    @TempDir
    Path folder;

    private static Model load(Path path, boolean int8, String... labels) {
        return Models.load(
                new ModelSpec(path.toString(), 0, List.of(labels), int8, "", 0), ModelFamily.Listener.SILENT);
    }

    private static float[] probabilities(Model model, Chunk chunk) {
        try (Scorer scorer = Scorer.open(model, "auto")) {
            return scorer.scoreAll(chunk).probabilities();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "bert,F32,false,1e-4",
        "distilbert,F16,false,1e-4",
        "roberta,BF16,false,1e-4",
        "xlm-roberta,F32,false,1e-4",
        "bert,F32,true,0.08"
    })
    void aBatchGivesWhatThePlainNetworkGivesForEachPost(String type, String precision, boolean int8, float tolerance)
            throws IOException {
        TinyModel tiny = new TinyModel(folder, type, precision, "NEGATIVE", "Neutral", "pos");
        try (Model model = load(folder, int8)) {
            TokenIds tokens = (TokenIds) model.encode(POSTS.tweets());
            assertThat(Arrays.copyOf(tokens.ids(), 7)).containsExactly(2, 4, 5, 6, 8, 18, 3);
            assertThat(tokens.length(4)).isEqualTo(38);
            float[] all = probabilities(model, POSTS);
            for (int row = 0; row < POSTS.size(); row++) {
                double[] expected = tiny.probabilities(
                        Arrays.copyOfRange(tokens.ids(), tokens.offsets()[row], tokens.offsets()[row + 1]));
                float[] own = Arrays.copyOfRange(all, 3 * row, 3 * row + 3);
                assertThat(own)
                        .containsExactly(
                                new float[] {(float) expected[0], (float) expected[1], (float) expected[2]},
                                within(tolerance));
            }
        }
    }

    /** The expected values are those of Python's transformers 4.57. */
    @Test
    void aModelFromTheHubAgreesWithPython() {
        Model model;
        try {
            model = Models.load("hf:distilbert/distilbert-base-uncased-finetuned-sst-2-english", 0);
        } catch (UserException e) {
            assertThat(e).hasMessageMatching(".*(is not in|cannot download).*");
            model = abort("needs the hub: " + e.getMessage());
        }
        try (Model opened = model) {
            Predictions predictions = Scorer.open(opened, "onnx")
                    .scoreAll(Samples.chunk(
                            "The council meets on Tuesday at the Café Müller",
                            "it was fine, i guess 😐 @united #meh",
                            "Das ist wirklich ein schöner Tag"));
            assertThat(predictions.scores().scores()).containsExactly(new float[] {0.9031f, 0.9990f, 0}, within(2e-3f));
            assertThat(predictions.scores().sentiment(2)).isEqualTo(Sentiment.UNKNOWN);
        }
    }

    @Test
    void anOnnxFileIsPreferredAndATravelledModelIsTheSame() throws IOException {
        new TinyModel(folder, "bert", "F32", "1 star", "2 stars", "3 stars", "4 stars", "5 stars");
        String[] stars = {"negative", "negative", "neutral", "positive", "positive"};
        ModelSpec spec = new ModelSpec(folder.toString(), 0, List.of(stars), true, "thesis", 0.5);
        Path parcel = folder.resolve("parcel");
        try (InputStream in = Models.open(spec)) {
            Files.copy(in, parcel);
        }
        try (Model here = Models.load(spec, ModelFamily.Listener.SILENT);
                Model there = Models.unpack("x", parcel, 0)) {
            assertThat(there.id()).isEqualTo(here.id()).contains("-int8+thesis@");
            assertThat(probabilities(there, POSTS)).containsExactly(probabilities(here, POSTS));
        }
        float[] expected;
        try (Model model = load(folder, false, stars)) {
            expected = probabilities(model, POSTS);
        }
        Config config = Config.read("", folder.resolve("config.json"));
        EncoderGraph.write(
                config,
                new Tensors(config, List.of(folder.resolve("model.safetensors"))),
                false,
                false,
                Files.createDirectory(folder.resolve("onnx")));
        Files.writeString(folder.resolve("model.safetensors"), "not read");
        try (Model model = load(folder, false, stars)) {
            PathUtils.cleanDirectory(folder);
            assertThat(probabilities(model, POSTS)).containsExactly(expected);
            assertThat(expected[0] + expected[1] + expected[2]).isCloseTo(1, within(1e-5f));
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "LABEL_0,LABEL_1,LABEL_2||--model-labels 'LABEL_0=negative,LABEL_1=neutral,LABEL_2=positive'",
                "1 star,2 stars,3 stars,4 stars,5 stars||2 stars=negative,3 stars=neutral,4 stars=positive",
                "joy,anger,neutral||joy, anger, neutral, which are not about sentiment",
                "LABEL_0,LABEL_1|0=negative,1=glad|not '1=glad'",
                "LABEL_0,LABEL_1|negative,neutral,positive|say what they mean",
                "negative,neutral||needs both"
            })
    void labelsAreNeverGuessed(String labels, String given, String message) throws IOException {
        new TinyModel(folder, "bert", "F32", labels.split(","));
        assertThatThrownBy(() -> load(folder, false, given == null ? new String[0] : given.split(",")))
                .hasMessageContaining(message);
    }

    @Test
    void labelsInAnyOrderKeepTheirMeaning() throws IOException {
        new TinyModel(folder, "bert", "F32", "LABEL_0", "LABEL_1");
        try (Model one = load(folder, false, "negative", "positive");
                Model other = load(folder, false, "label_1=negative", "0=positive")) {
            assertThat(probabilities(one, POSTS)[0]).isEqualTo(probabilities(other, POSTS)[1]);
            assertThat(one.id()).isNotEqualTo(other.id());
        }
        new TinyModel(folder, "bert", "F32", "positive", "negative");
        try (Model plain = load(folder, false);
                Model told = load(folder, false, "negative", "positive")) {
            assertThat(told.id()).as("an order that is meant for another model").isEqualTo(plain.id());
        }
    }

    @Test
    void aDamagedFileIsRefused() throws IOException {
        TinyModel.of(folder);
        Path weights = folder.resolve("model.safetensors");
        byte[] whole = Files.readAllBytes(weights);
        for (int length : new int[] {0, 5, 100, whole.length - 1}) {
            Files.write(weights, Arrays.copyOf(whole, length));
            assertThatThrownBy(() -> load(folder, false))
                    .isInstanceOf(UserException.class)
                    .hasMessageContaining("cut short");
        }
    }

    @Test
    void allOfALongPostIsReadInPieces() throws IOException {
        try (Model model = load(TinyModel.of(folder).folder, false)) {
            String start = "the ".repeat(38);
            float[] pieces = probabilities(model, Samples.chunk(start, "i hate it"));
            float[] whole = probabilities(
                    model,
                    Samples.chunk(
                            start + "i hate it", start + "i love it", "good ".repeat(38 * 800), "good ".repeat(38)));
            assertThat(whole[0])
                    .isStrictlyBetween(Math.min(pieces[0], pieces[3]), Math.max(pieces[0], pieces[3]))
                    .isNotEqualTo(whole[3]);
            assertThat(whole[6]).isCloseTo(whole[9], within(1e-4f));
        }
    }

    @Test
    void anInterruptEndsScoringAndNothingIsReported() throws IOException {
        try (Model model = load(TinyModel.of(folder).folder, false)) {
            Thread.currentThread().interrupt();
            assertThatThrownBy(() -> Scorer.open(model, "auto")
                            .score(Samples.chunk(Collections.nCopies(1_000, "good ".repeat(40))
                                    .toArray(String[]::new))))
                    .isInstanceOf(CancellationException.class);
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
        assertThat(List.of("OPT_OUT_TRACKING", "ai.djl.offline")).allMatch(Boolean::getBoolean);
    }
}
