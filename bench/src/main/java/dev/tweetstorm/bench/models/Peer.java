package dev.tweetstorm.bench.models;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tweetstorm.access.WorkFolder;
import dev.tweetstorm.bench.measure.Timing;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.lstm.LstmModel;
import dev.tweetstorm.models.lstm.ModelFile;
import dev.tweetstorm.models.text.TokenIds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Another library's LSTM, which peer.py runs on the same weights and tokens. {@code PYTHON} names the interpreter. */
public enum Peer {
    PYTORCH,
    ONNXRUNTIME;

    private static final String PYTHON = requireNonNullElse(System.getenv("PYTHON"), "python3");

    /** Runs a bundled Python script in the folder. If it fails, its last line of output becomes the exception's message. */
    static void python(String name, Path folder, String... arguments) throws IOException {
        Path script =
                Files.write(folder.resolve(name), IOUtils.toByteArray(requireNonNull(Peer.class.getResource(name))));
        Process process = new ProcessBuilder(Stream.concat(Stream.of(PYTHON, script.toString()), Stream.of(arguments))
                        .toList())
                .redirectErrorStream(true)
                .start();
        String lastLine =
                process.inputReader(UTF_8).lines().reduce("", (earlier, line) -> line.isBlank() ? earlier : line);
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(lastLine);
        }
    }

    static WorkFolder workFolder() throws IOException {
        return new WorkFolder(Path.of(FileUtils.getTempDirectoryPath(), "peer"));
    }

    String word() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** @throws EngineUnavailableException if Python or the library is missing */
    EngineBench.Result time(LstmModel model, TokenIds tweets, Duration length) {
        try (WorkFolder work = workFolder()) {
            Path folder = work.path;
            ModelFile.write(
                    ModelFile.assemble(model.card(), model.vocabulary(), model.weights()),
                    folder.resolve("model.safetensors"));
            Files.write(folder.resolve("tokens"), padded(tweets, model.card().maxLength()));
            python("peer.py", folder, word(), folder.toString(), Long.toString(length.toSeconds()));
            JsonNode result =
                    new JsonMapper().readTree(folder.resolve("result.json").toFile());
            float[] probabilities = new float[tweets.size() * model.labels().size()];
            ByteBuffer.wrap(Files.readAllBytes(folder.resolve("probabilities")))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .asFloatBuffer()
                    .get(probabilities);
            return new EngineBench.Result(
                    word(),
                    result.path("settings").asText(),
                    new Timing(
                            result.path("seconds").asDouble(),
                            result.path("cores").asDouble()),
                    probabilities);
        } catch (IOException e) {
            throw new EngineUnavailableException(word() + " cannot run with " + PYTHON + ": " + e.getMessage(), e);
        }
    }

    private static byte[] padded(TokenIds tweets, int maxLength) {
        ByteBuffer bytes =
                ByteBuffer.allocate(Integer.BYTES * tweets.size() * maxLength).order(ByteOrder.LITTLE_ENDIAN);
        IntBuffer ids = bytes.asIntBuffer();
        for (int row = 0; row < tweets.size(); row++) {
            ids.put(
                    (row + 1) * maxLength - tweets.length(row),
                    tweets.ids(),
                    tweets.offsets()[row],
                    tweets.length(row));
        }
        return bytes.array();
    }
}
