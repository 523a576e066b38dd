package dev.tweetstorm.models.lstm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.apache.commons.lang3.Validate.isTrue;

import dev.tweetstorm.access.WorkFolder;
import dev.tweetstorm.models.SafetensorsHeader;
import dev.tweetstorm.models.lstm.Safetensors.Tensor;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.faults.UserException;
import dev.tweetstorm.tweets.text.Digest;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The model file: weights under PyTorch's names, and all else as safetensors metadata. docs/model-file.md defines it. */
public final class ModelFile {
    private static final int MAX_BYTES = 256 << 20;

    /** Loading holds the file, its values and an engine's copy at once, beside the tweets. */
    private static final int HEAP_PER_BYTE = 6;

    private static final String FORMAT = "tweetstorm-lstm";

    /** The second version has a network for targets, whose keys and tensors have this prefix. */
    private static final List<String> VERSIONS = List.of("1", "2");

    private static final String TARGETS = "targets.";
    private static final String CHECKSUM = "sha256";
    private static final int MAX_LENGTH = 1024;
    private static final int MAX_SIZE = 4096;

    private ModelFile() {}

    /** Writes the file whole or not at all. */
    public static void write(LstmModel model, Path path) {
        try (WorkFolder work = new WorkFolder(path)) {
            Files.write(work.file(), toBytes(model));
            work.finish();
        } catch (IOException e) {
            throw UserException.cannot("write " + path, e);
        }
    }

    public static byte[] toBytes(LstmModel model) {
        Safetensors content = content(model, model.targets());
        content.metadata().put(CHECKSUM, checksum(content));
        return content.toBytes(model.targets() != null);
    }

    /** Returns a model's network for whole posts with this one for targets, and with the id that their file will have. */
    public static LstmModel withTargets(LstmModel posts, LstmModel targets) {
        return parse(posts.card().name(), content(posts, targets).toBytes(true));
    }

    public static LstmModel withTraining(LstmModel model, String training) {
        LstmModel posts = assemble(model.card().withTraining(training), model.vocabulary(), model.weights());
        return model.targets() == null ? posts : withTargets(posts, model.targets());
    }

    /** Builds a model from its parts, with the id that its file will have. */
    public static LstmModel assemble(ModelCard card, Vocabulary vocabulary, LstmWeights weights) {
        return new LstmModel(id(card, checksum(content(card, vocabulary, weights))), card, vocabulary, weights);
    }

    /** Builds a model as {@link #assemble} does, and checks that the parts fit together. */
    public static LstmModel checked(String origin, ModelCard card, Vocabulary vocabulary, LstmWeights weights) {
        if (card.labels().size() != weights.classes()) {
            throw new UserException("model " + origin + " has " + weights.classes() + " outputs and "
                    + card.labels().size() + " labels");
        }
        return parse(origin, content(card, vocabulary, weights).toBytes(false));
    }

    /** {@code origin} names the model in errors. */
    public static LstmModel read(String origin, InputStream in) throws IOException {
        int limit = (int) Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
        byte[] file = in.readNBytes(limit);
        if (in.read() >= 0) {
            throw new UserException("model " + origin + " is past the limit of " + (limit >> 20) + " MiB"
                    + (limit < MAX_BYTES ? ", a sixth of the heap" : ""));
        }
        return parse(origin, file);
    }

    /** Reads only the card of a model that is known to be sound, which is much quicker than reading it all. */
    public static ModelCard readCard(InputStream in) throws IOException {
        return card(new Safetensors(SafetensorsHeader.read(in, MAX_BYTES).metadata(), Map.of()));
    }

    static LstmModel parse(String origin, byte[] file) {
        try {
            Safetensors content = Safetensors.parse(file);
            expect(content, "format", FORMAT);
            String version = text(content, "format_version");
            if (!VERSIONS.contains(version)) {
                throw new UserException("model " + origin + " has format version " + version
                        + ", and this release reads " + String.join(" and ", VERSIONS) + "; upgrade Tweetstorm");
            }
            String checksum = checksum(content);
            isTrue(checksum.equals(content.metadata().getOrDefault(CHECKSUM, checksum)), "its checksum does not match");

            expect(content, "padding", "left");
            ModelCard card = card(content);
            Vocabulary vocabulary = Vocabulary.ofLines(text(content, "vocabulary"));
            Safetensors ofTargets = version.equals(VERSIONS.get(0)) ? null : takeTargets(content);
            return new LstmModel(
                    id(card, checksum),
                    card,
                    vocabulary,
                    weights(content, vocabulary.size(), card.labels().size()),
                    ofTargets == null ? null : targets(ofTargets, id(card, checksum), vocabulary));
        } catch (IllegalArgumentException e) {
            throw new UserException("model " + origin + " is damaged or not a Tweetstorm model: " + e.getMessage(), e);
        }
    }

    /** Takes the tensors of the network for targets out of a file. Where it has no key of its own, it shares the other network's. */
    private static Safetensors takeTargets(Safetensors content) {
        Safetensors own = new Safetensors(new TreeMap<>(content.metadata()), new TreeMap<>());
        own.metadata().put("tokenizer", TokenRules.TARGETS.word());
        own.metadata().remove("vocabulary");
        content.metadata().forEach((key, value) -> {
            if (key.startsWith(TARGETS)) {
                own.metadata().put(key.substring(TARGETS.length()), value);
            }
        });
        for (String name : List.copyOf(content.tensors().keySet())) {
            if (name.startsWith(TARGETS)) {
                own.tensors()
                        .put(name.substring(TARGETS.length()), content.tensors().remove(name));
            }
        }
        return own;
    }

    private static LstmModel targets(Safetensors content, String id, Vocabulary shared) {
        ModelCard card = card(content);
        Vocabulary vocabulary =
                content.metadata().containsKey("vocabulary") ? Vocabulary.ofLines(text(content, "vocabulary")) : shared;
        isTrue(vocabulary.idOf(TokenRules.TARGET) != Vocabulary.PADDING, "its vocabulary lacks " + TokenRules.TARGET);
        return new LstmModel(
                id,
                card,
                vocabulary,
                weights(content, vocabulary.size(), card.labels().size()));
    }

    private static String id(ModelCard card, String checksum) {
        return card.name() + "@" + checksum.substring(0, 12);
    }

    private static ModelCard card(Safetensors content) {
        List<Sentiment> labels = list(text(content, "labels")).stream()
                .map(label -> Sentiment.labelled(label).orElse(Sentiment.UNKNOWN))
                .toList();
        isTrue(
                labels.contains(Sentiment.NEGATIVE)
                        && labels.contains(Sentiment.POSITIVE)
                        && !labels.contains(Sentiment.UNKNOWN)
                        && Set.copyOf(labels).size() == labels.size(),
                "its labels must be negative, positive and perhaps neutral, once each");
        int maxLength = Integer.parseInt(text(content, "max_length"));
        isTrue(maxLength >= 1 && maxLength <= MAX_LENGTH, "max_length must be from 1 to " + MAX_LENGTH);
        String rules = text(content, "tokenizer");
        TokenRules tokenizer = Arrays.stream(TokenRules.values())
                .filter(known -> known.word().equals(rules))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        "its tokenizer is '" + rules + "', and this release knows thesis, social and targets"));
        return new ModelCard(
                text(content, "name"),
                labels,
                list(content.metadata().getOrDefault("languages", "")),
                tokenizer,
                maxLength,
                content.metadata().getOrDefault("training", ""));
    }

    private static LstmWeights weights(Safetensors content, int tokens, int classes) {
        int inputs = width(content, "embedding.weight");
        int hidden = width(content, "lstm.weight_hh_l0");
        float[] bias = values(content, "lstm.bias_ih_l0", 4 * hidden);
        float[] recurrentBias = values(content, "lstm.bias_hh_l0", 4 * hidden);
        for (int i = 0; i < bias.length; i++) {
            bias[i] += recurrentBias[i];
        }
        LstmWeights weights = new LstmWeights(
                inputs,
                hidden,
                classes,
                values(content, "embedding.weight", tokens, inputs),
                values(content, "lstm.weight_ih_l0", 4 * hidden, inputs),
                values(content, "lstm.weight_hh_l0", 4 * hidden, hidden),
                bias,
                values(content, "output.weight", classes, hidden),
                values(content, "output.bias", classes));
        Set<String> names = content.tensors().keySet();
        isTrue(names.size() == 7, "it has tensors beyond those of one LSTM layer: %s", names);
        return weights;
    }

    private static Safetensors content(LstmModel posts, @Nullable LstmModel targets) {
        Safetensors both = content(posts.card(), posts.vocabulary(), posts.weights());
        if (targets != null) {
            Safetensors own = content(targets.card(), targets.vocabulary(), targets.weights());
            own.tensors().forEach((name, tensor) -> both.tensors().put(TARGETS + name, tensor));
            Stream.of("labels", "max_length", "training", "vocabulary")
                    .filter(key -> !text(own, key).equals(text(both, key)))
                    .forEach(key -> both.metadata().put(TARGETS + key, text(own, key)));
            both.metadata().put("format_version", VERSIONS.get(1));
        }
        return both;
    }

    private static Safetensors content(ModelCard card, Vocabulary vocabulary, LstmWeights w) {
        int gates = 4 * w.hidden();
        Map<String, String> metadata = new TreeMap<>(Map.of(
                "format", FORMAT,
                "format_version", VERSIONS.get(0),
                "name", card.name(),
                "labels", card.labels().stream().map(Sentiment::label).collect(joining(",")),
                "languages", String.join(",", card.languages()),
                "tokenizer", card.tokenizer().word(),
                "max_length", Integer.toString(card.maxLength()),
                "padding", "left",
                "training", card.training(),
                "vocabulary", vocabulary.lines()));
        return new Safetensors(
                metadata,
                new TreeMap<>(Map.of(
                        "embedding.weight", new Tensor(new int[] {vocabulary.size(), w.inputs()}, w.embedding()),
                        "lstm.weight_ih_l0", new Tensor(new int[] {gates, w.inputs()}, w.input()),
                        "lstm.weight_hh_l0", new Tensor(new int[] {gates, w.hidden()}, w.recurrent()),
                        "lstm.bias_ih_l0", new Tensor(new int[] {gates}, w.bias()),
                        "lstm.bias_hh_l0", new Tensor(new int[] {gates}, new float[gates]),
                        "output.weight", new Tensor(new int[] {w.classes(), w.hidden()}, w.output()),
                        "output.bias", new Tensor(new int[] {w.classes()}, w.outputBias()))));
    }

    /** Returns SHA-256 of each metadata key and value and then each tensor's name and data, in sorted order. */
    private static String checksum(Safetensors content) {
        MessageDigest sha = Digest.sha256();
        content.metadata().forEach((key, value) -> {
            if (!key.equals(CHECKSUM)) {
                sha.update((key + "\0" + value + "\0").getBytes(UTF_8));
            }
        });
        content.tensors().forEach((name, tensor) -> {
            sha.update((name + "\0").getBytes(UTF_8));
            Safetensors.writeValues(tensor, sha::update);
        });
        return HexFormat.of().formatHex(sha.digest());
    }

    private static int width(Safetensors content, String name) {
        int[] shape = tensor(content, name).shape();
        isTrue(
                shape.length == 2 && shape[1] >= 1 && shape[1] <= MAX_SIZE,
                "%s must be a matrix of 1 to %s columns",
                name,
                MAX_SIZE);
        return shape[1];
    }

    private static float[] values(Safetensors content, String name, int... shape) {
        Tensor tensor = tensor(content, name);
        isTrue(
                Arrays.equals(tensor.shape(), shape),
                name + " has shape " + Arrays.toString(tensor.shape()) + " and needs " + Arrays.toString(shape));
        for (float value : tensor.values()) {
            if (!Float.isFinite(value)) {
                throw new IllegalArgumentException(name + " holds " + value);
            }
        }
        return tensor.values();
    }

    private static Tensor tensor(Safetensors content, String name) {
        return present(content.tensors(), name);
    }

    private static String text(Safetensors content, String key) {
        return present(content.metadata(), key);
    }

    private static <T> T present(Map<String, T> entries, String key) {
        return Optional.ofNullable(entries.get(key))
                .orElseThrow(() -> new IllegalArgumentException("it has no '" + key + "'"));
    }

    private static List<String> list(String commaSeparated) {
        return Arrays.stream(commaSeparated.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    private static void expect(Safetensors content, String key, String value) {
        String found = text(content, key);
        isTrue(found.equals(value), "its %s is '%s', and this release knows '%s'", key, found, value);
    }
}
