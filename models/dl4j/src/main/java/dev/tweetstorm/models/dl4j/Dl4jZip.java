package dev.tweetstorm.models.dl4j;

import static org.apache.commons.lang3.Validate.isTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.LstmWeights;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.deeplearning4j.nn.conf.MultiLayerConfiguration;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.layers.BaseOutputLayer;
import org.deeplearning4j.nn.conf.layers.EmbeddingSequenceLayer;
import org.deeplearning4j.nn.conf.layers.LSTM;
import org.deeplearning4j.nn.conf.layers.Layer;
import org.deeplearning4j.nn.conf.layers.recurrent.LastTimeStep;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.deeplearning4j.util.ModelSerializer;
import org.jspecify.annotations.Nullable;
import org.nd4j.linalg.activations.impl.ActivationIdentity;
import org.nd4j.linalg.activations.impl.ActivationSigmoid;
import org.nd4j.linalg.activations.impl.ActivationSoftmax;
import org.nd4j.linalg.activations.impl.ActivationTanH;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/**
 * A model as the zip that DL4J's ModelSerializer reads and writes, with entries of ours beside DL4J's. Reading takes only
 * the configuration and the coefficients: the other entries of such a zip are serialized Java objects, which can run code.
 */
public final class Dl4jZip {
    private static final String CONFIGURATION = "configuration.json";
    private static final String COEFFICIENTS = "coefficients.bin";
    private static final String VOCABULARY = "vocabulary.txt";
    private static final String CARD = "tweetstorm.json";
    private static final String TARGETS = "targets.safetensors";
    private static final long MAX_WEIGHTS = 64 << 20;
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The user's options for a zip, which override its own metadata. Null, empty and 0 mean that an option was not given. */
    public record Given(String name, @Nullable Path vocabulary, List<Sentiment> labels, int maxLength) {}

    private Dl4jZip() {}

    public static void write(LstmModel model, Path file) {
        MultiLayerNetwork network = Networks.load(model.weights(), model.card().maxLength());
        try {
            ModelSerializer.writeModel(network, file.toFile(), false);
            try (FileSystem zip = FileSystems.newFileSystem(file)) {
                Files.writeString(zip.getPath(VOCABULARY), model.vocabulary().lines() + "\n");
                Files.write(zip.getPath(CARD), JSON.writeValueAsBytes(model.card()));
                if (model.targets() != null) {
                    Files.write(zip.getPath(TARGETS), ModelFile.toBytes(model.targets()));
                }
            }
        } catch (IOException e) {
            throw UserException.cannot("write " + file, e);
        } finally {
            network.close();
        }
    }

    public static LstmModel read(Path file, Given given) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            MultiLayerConfiguration configuration = MultiLayerConfiguration.fromJson(text(zip, CONFIGURATION));
            int inputLength = requireOurShape(configuration);
            LstmWeights weights = weights(zip, configuration);
            ModelCard own = zip.getEntry(CARD) == null
                    ? new ModelCard(
                            given.name,
                            Sentiment.classes(weights.classes()),
                            List.of(),
                            TokenRules.THESIS,
                            inputLength,
                            "imported from DL4J")
                    : JSON.readValue(text(zip, CARD), ModelCard.class);
            if (given.maxLength == 0 && own.maxLength() <= 1) {
                throw new UserException(
                        file + " does not say how many tokens its tweets were padded to; give --max-length");
            }
            if (given.vocabulary == null && zip.getEntry(VOCABULARY) == null) {
                throw new UserException(file + " holds no " + VOCABULARY + "; give --vocabulary");
            }
            String words = given.vocabulary == null ? text(zip, VOCABULARY) : WordList.read(given.vocabulary);
            LstmModel posts = ModelFile.checked(
                    file.toString(),
                    new ModelCard(
                            own.name(),
                            given.labels.isEmpty() ? own.labels() : given.labels,
                            own.languages(),
                            own.tokenizer(),
                            given.maxLength == 0 ? own.maxLength() : given.maxLength,
                            own.training()),
                    new Vocabulary(WordList.parse(words, weights.tokens())),
                    weights);
            if (zip.getEntry(TARGETS) == null) {
                return posts;
            }
            try (InputStream in = entry(zip, TARGETS)) {
                return ModelFile.withTargets(posts, ModelFile.read(file.toString(), in));
            }
        } catch (ZipException e) {
            throw new UserException(file + " is not a zip, or is cut short", e);
        } catch (IOException e) {
            throw UserException.cannot("import " + file, e);
        } catch (UserException e) {
            throw e;
        } catch (RuntimeException e) {
            // DL4J reports whatever is wrong with a file as a plain RuntimeException.
            throw new UserException(
                    "cannot import " + file + ": "
                            + String.valueOf(e.getMessage()).lines().findFirst().orElse(""),
                    e);
        }
    }

    /** Checks the network's layers, and returns the length of its input. */
    private static int requireOurShape(MultiLayerConfiguration configuration) {
        List<Layer> layers = configuration.getConfs().stream()
                .map(NeuralNetConfiguration::getLayer)
                .toList();
        if (layers.size() != 3
                || !(layers.get(0) instanceof EmbeddingSequenceLayer embedding)
                || !((layers.get(1) instanceof LastTimeStep last ? last.getUnderlying() : layers.get(1))
                        instanceof LSTM lstm)
                || !(layers.get(2) instanceof BaseOutputLayer output)) {
            throw new IllegalArgumentException(
                    "its layers must be EmbeddingSequenceLayer, LSTM and an output layer, and are "
                            + layers.stream()
                                    .map(layer -> layer.getClass().getSimpleName())
                                    .toList());
        }
        if (!(embedding.getActivationFn() instanceof ActivationIdentity
                && lstm.getActivationFn() instanceof ActivationTanH
                && lstm.getGateActivationFn() instanceof ActivationSigmoid
                && output.getActivationFn() instanceof ActivationSoftmax
                && output.hasBias())) {
            throw new IllegalArgumentException(
                    "its activations must be identity, tanh with sigmoid gates, and softmax with a bias");
        }
        long outputs = output.getNOut();
        isTrue(outputs == 2 || outputs == 3, "it must have two outputs or three, and has %s", outputs);
        long weights = configuration.getConfs().stream()
                .mapToLong(conf -> conf.getLayer().initializer().numParams(conf))
                .sum();
        isTrue(weights <= MAX_WEIGHTS, "it has more than %s weights", MAX_WEIGHTS);
        return embedding.getInputLength();
    }

    private static LstmWeights weights(ZipFile zip, MultiLayerConfiguration configuration) throws IOException {
        try (InputStream in = new BufferedInputStream(entry(zip, COEFFICIENTS))) {
            INDArray coefficients = Nd4j.read(in).castTo(DataType.FLOAT);
            configuration.setDataType(DataType.FLOAT);
            MultiLayerNetwork network = new MultiLayerNetwork(configuration);
            network.init(coefficients, false);
            LstmWeights weights = Networks.weightsOf(network);
            if (network.paramTable().containsKey("0_b")) {
                float[] bias = Networks.values(network.getParam("0_b"));
                for (int at = 0; at < weights.embedding().length; at++) {
                    weights.embedding()[at] += bias[at % bias.length];
                }
            }
            return weights;
        }
    }

    private static String text(ZipFile zip, String name) throws IOException {
        try (InputStream in = entry(zip, name)) {
            return WordList.text(in, name);
        }
    }

    private static InputStream entry(ZipFile zip, String name) throws IOException {
        ZipEntry entry = zip.getEntry(name);
        if (entry == null) {
            throw new IllegalArgumentException("it holds no " + name + ", so it is not a network that DL4J saved");
        }
        return zip.getInputStream(entry);
    }
}
