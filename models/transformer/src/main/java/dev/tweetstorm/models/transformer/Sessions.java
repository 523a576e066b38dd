package dev.tweetstorm.models.transformer;

import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtLoggingLevel;
import ai.onnxruntime.OrtProvider;
import ai.onnxruntime.OrtSession;
import dev.tweetstorm.access.Scratch;
import dev.tweetstorm.models.EngineUnavailableException;
import dev.tweetstorm.models.GpuAllotment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.apache.commons.lang3.reflect.FieldUtils;

/**
 * A model in ONNX Runtime: on the CPU, and on a GPU too if that works.
 *
 * @param whyNoGpu the reason, if there is no GPU session
 */
record Sessions(OrtSession cpu, Optional<OrtSession> gpu, EngineUnavailableException whyNoGpu)
        implements AutoCloseable {
    /**
     * Deletes the libraries that ONNX Runtime has unpacked, because a command ends by halting and would leave them behind. A GPU
     * build keeps them, as it loads some later.
     */
    private static synchronized OrtEnvironment environment() throws OrtException {
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        environment.setTelemetry(false);
        try {
            if (!hasGpuBuild()
                    && FieldUtils.readStaticField(Class.forName("ai.onnxruntime.OnnxRuntime"), "tempDirectory", true)
                            instanceof Path unpacked) {
                FileUtils.deleteQuietly(unpacked.toFile());
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this is another version of ONNX Runtime", e);
        }
        return environment;
    }

    private static boolean hasGpuBuild() {
        return OrtEnvironment.getAvailableProviders().contains(OrtProvider.CUDA);
    }

    static Sessions open(Path folder, ModelFiles files, Config config, boolean int8, boolean asEncoder)
            throws IOException {
        Path work = Files.createTempDirectory(Scratch.folder(), "onnx");
        try {
            List<Path> weights = files.weights().stream().map(folder::resolve).toList();
            Path graph = files.isOnnx()
                    ? weights.get(0)
                    : EncoderGraph.write(config, new Tensors(config, weights), int8, asEncoder, work);
            return open(graph, int8);
        } catch (OrtException e) {
            throw config.refusal("is refused by ONNX Runtime: " + e.getMessage());
        } finally {
            PathUtils.deleteDirectory(work);
        }
    }

    private static Sessions open(Path file, boolean int8) throws OrtException {
        OrtSession cpu = create(file, OptionalInt.empty());
        if (!hasGpuBuild()) {
            return new Sessions(
                    cpu, Optional.empty(), EngineUnavailableException.absent("it needs the build -Ponnx-gpu"));
        }
        if (int8) {
            return new Sessions(cpu, Optional.empty(), EngineUnavailableException.absent("--int8 is for CPUs"));
        }
        String fault = "";
        for (int device : devices(GpuAllotment.ofThisProcess())) {
            try {
                return new Sessions(
                        cpu, Optional.of(create(file, OptionalInt.of(device))), EngineUnavailableException.absent(""));
            } catch (OrtException e) {
                fault = String.valueOf(e.getMessage());
            }
        }
        return new Sessions(cpu, Optional.empty(), new EngineUnavailableException(fault));
    }

    /** Returns the GPUs to try. ONNX Runtime does not say how many there are, so the process's own is followed by those before it. */
    static List<Integer> devices(GpuAllotment allotment) {
        return IntStream.iterate(allotment.first(), device -> device >= 0, device -> device - 1)
                .boxed()
                .toList();
    }

    /** A batch gets one thread, and the cores work on several batches. That wastes less than sharing out each small product. */
    private static OrtSession create(Path file, OptionalInt gpu) throws OrtException {
        OrtEnvironment environment = environment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setSessionLogLevel(OrtLoggingLevel.ORT_LOGGING_LEVEL_FATAL);
            options.setIntraOpNumThreads(1);
            options.setMemoryPatternOptimization(false);
            if (gpu.isPresent()) {
                options.addCUDA(gpu.getAsInt());
            }
            return environment.createSession(file.toString(), options);
        }
    }

    @Override
    public void close() {
        try (cpu) {
            if (gpu.isPresent()) {
                gpu.get().close();
            }
        } catch (OrtException e) {
            throw new IllegalStateException(e);
        }
    }
}
