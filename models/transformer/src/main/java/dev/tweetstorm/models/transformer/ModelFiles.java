package dev.tweetstorm.models.transformer;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tweetstorm.tweets.ModelSpec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOPredicate;

/**
 * The files of a repository that are needed. The same are chosen on the hub and in a folder.
 *
 * @param weights an ONNX file and any data beside it, or safetensors' or PyTorch's files
 */
record ModelFiles(List<String> small, List<String> weights) {
    /** A model in shards has an index, whose name is one of these and then {@link #INDEX}. */
    private static final List<String> TENSORS = List.of("model.safetensors", "pytorch_model.bin");

    private static final String INDEX = ".index.json";

    /** @param holder the subject of the error message if the weights are missing */
    static ModelFiles choose(
            Config config, boolean int8, String holder, IOPredicate<String> has, IOFunction<String, Path> get)
            throws IOException {
        List<String> small = new ArrayList<>(List.of(Config.FILE));
        List<String> weights = weights(config, int8, holder, has, get, small);
        if (config.isRoberta() && has.test(Bertweet.MERGES) && has.test("vocab.txt")) {
            small.addAll(List.of(Bertweet.MERGES, "vocab.txt"));
        } else if (has.test(Subwords.FILE)) {
            small.add(Subwords.FILE);
        } else if (has.test("vocab.txt") && !config.isRoberta()) {
            small.add("vocab.txt");
        } else if (has.test("vocab.json")
                && has.test("merges.txt")
                && config.type().equals("roberta")) {
            small.addAll(List.of("vocab.json", "merges.txt"));
        } else if (config.type().equals("xlm-roberta") && has.test(TokenizerJson.SENTENCEPIECE)) {
            small.add(TokenizerJson.SENTENCEPIECE);
        } else {
            throw config.refusal(
                    "has no tokenizer.json. "
                            + conversion(
                                    config,
                                    "python -c \"import transformers as t; t.AutoTokenizer.from_pretrained('FOLDER').save_pretrained('FOLDER')\""));
        }
        for (String file : List.of(Subwords.SETTINGS, TokenizerJson.ADDED, HubCard.FILE)) {
            if (has.test(file)) {
                small.add(file);
            }
        }
        return new ModelFiles(small, weights);
    }

    private static List<String> weights(
            Config config,
            boolean int8,
            String holder,
            IOPredicate<String> has,
            IOFunction<String, Path> get,
            List<String> small)
            throws IOException {
        for (String name : int8 ? List.of("model_quantized.onnx", "model_int8.onnx") : List.of("model.onnx")) {
            for (String file : List.of(name, "onnx/" + name)) {
                if (has.test(file)) {
                    List<String> files = new ArrayList<>(List.of(file));
                    for (String data : List.of(file + "_data", file + ".data")) {
                        files.addAll(has.test(data) ? List.of(data) : List.of());
                    }
                    return files;
                }
            }
        }
        for (String name : TENSORS) {
            boolean single = has.test(name);
            if (!single && !has.test(name + INDEX)) {
                continue;
            }
            if (!EncoderGraph.knows(config)) {
                throw config.refusal("is of type '" + config.type() + "', which needs an ONNX file. "
                        + conversion(
                                config,
                                "optimum-cli export onnx --task text-classification --model FOLDER FOLDER/onnx"));
            }
            if (single) {
                return List.of(name);
            }
            small.add(name + INDEX);
            return shards(config, get.apply(name + INDEX), FilenameUtils.getExtension(name));
        }
        throw config.refusal(
                int8 && (has.test("model.onnx") || has.test("onnx/model.onnx"))
                        ? "has neither safetensors nor a model_quantized.onnx, one of which --int8 needs"
                        : "cannot run, as " + holder + " has neither model.onnx nor " + String.join(" nor ", TENSORS));
    }

    private static List<String> shards(Config config, Path index, String extension) throws IOException {
        List<String> shards = Config.parse(config.origin(), index)
                .path("weight_map")
                .valueStream()
                .map(JsonNode::asText)
                .distinct()
                .sorted()
                .toList();
        if (shards.isEmpty() || !shards.stream().allMatch(shard -> shard.matches("\\w[\\w.-]*\\." + extension))) {
            throw config.refusal(
                    "is damaged: its " + index.getFileName() + " must name " + extension + " files beside it");
        }
        return shards;
    }

    /** The command adds to a whole copy of the model, as its card and its config.json say how it must be run. */
    private static String conversion(Config config, String command) {
        return "If you trust it, add that in Python"
                + (config.origin().matches("hf:[\\w./-]+")
                        ? " to a copy from hf download " + config.origin().substring(ModelSpec.HUB.length())
                                + " --local-dir FOLDER"
                        : " to its FOLDER")
                + ", and then give --model FOLDER: " + command;
    }

    boolean isOnnx() {
        return weights.get(0).endsWith(".onnx");
    }

    /** The weights come last, so that a download which has them is complete. */
    List<String> all() {
        return Stream.concat(small.stream(), weights.stream()).toList();
    }
}
