package dev.tweetstorm.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.models.cuda.DriverDouble;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands on the cuda engine, with the test double in place of NVIDIA's driver. */
class GpuIT {
    @TempDir
    Path folder;

    private Launch.Ended run(Object driver, String launches, String... arguments) throws Exception {
        return Launch.start(
                        folder,
                        Map.of(
                                "TWEETSTORM_JAVA_OPTS",
                                "-Dtweetstorm.cuda.library=" + driver,
                                "DRIVER_DOUBLE_LOST_AFTER",
                                launches),
                        arguments)
                .closeInput()
                .end();
    }

    @Test
    void autoTakesTheGpuAndDoctorNamesIt() throws Exception {
        JsonNode checks =
                run(DriverDouble.library(), "99", "doctor", "--json").json().get(0);
        assertThat(checks.at("/cuda/detail").asText()).contains("CUDA 12.4", "GPU 0 (Test double, sm_90");
        assertThat(checks.at("/engine/detail").asText()).startsWith("cuda");
    }

    @Test
    void aDriverThatDoesNotWorkIsAnErrorForCudaAndANoticeForAuto() throws Exception {
        Launch.Ended named = run("/no/libcuda.so", "0", "classify", Launch.EXAMPLE, "--engine", "cuda");
        assertThat(named.status()).isEqualTo(1);
        assertThat(named.err())
                .contains("engine cuda cannot run", "does not load")
                .hasLineCount(1);
        Launch.Ended auto = run("/no/libcuda.so", "0", "classify", Launch.EXAMPLE);
        assertThat(auto.json()).hasSize(20);
        assertThat(auto.err()).contains("Engine: simd", "not cuda");
    }

    @Test
    void aRunGoesOnWhenItsGpuIsLostAndSaysSo() throws Exception {
        Files.writeString(folder.resolve("in.jsonl"), "{\"text\":\"love it\"}\n".repeat(4_000));
        Launch.Ended ended = run(
                DriverDouble.library(),
                "2",
                "run",
                "in.jsonl",
                "--engine",
                "cuda",
                "--set",
                "batch.size=1000",
                "--data-dir",
                "data");
        assertThat(ended.out()).contains("4,000 stored", "4,000 100.0%", "Engine: cuda+simd");
        assertThat(ended.err()).containsOnlyOnce("CUDA_ERROR_ILLEGAL_ADDRESS; scoring on the CPU with simd");
        assertThat(folder.resolve("data/logs/run.log")).content().contains("scoring on the CPU");
    }
}
