package dev.tweetstorm.models.transformer;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;

/**
 * BERT's encoder (Devlin et al. 2019) with a classifier on its first token, as an ONNX graph. RoBERTa, XLM-R and DistilBERT differ only in names
 * and details. States are a matrix with a row for each token of each post.
 */
final class EncoderGraph {
    private static final List<String> ACTIVATIONS = List.of("gelu", "gelu_new", "relu");

    private final Config config;
    private final OnnxGraph graph;
    private final Linear linear;
    private final boolean int8;
    private final boolean distilled;
    private final int width;
    private final String ids;
    private final String mask;

    private EncoderGraph(Config config, OnnxGraph graph, Tensors tensors, boolean int8) {
        this.config = config;
        this.graph = graph;
        this.int8 = int8;
        linear = new Linear(graph, tensors);
        distilled = config.type().equals("distilbert");
        width = config.size("hidden_size", "dim");
        ids = graph.input("input_ids");
        mask = graph.op("Cast", Map.of("to", OnnxGraph.INT32), graph.input("attention_mask"));
    }

    static boolean knows(Config config) {
        return (config.isRoberta() || List.of("bert", "distilbert").contains(config.type()))
                && ACTIVATIONS.contains(activation(config))
                && !config.json().path("is_decoder").asBoolean()
                && config.json()
                        .path("position_embedding_type")
                        .asText("absolute")
                        .equals("absolute");
    }

    private static String activation(Config config) {
        return config.json()
                .path("hidden_act")
                .asText(config.json().path("activation").asText("gelu"));
    }

    /** Writes the graph into the folder, and returns its file. An encoder gives the states of all of a post's tokens in place of the logits. */
    static Path write(Config config, Tensors tensors, boolean int8, boolean asEncoder, Path folder) throws IOException {
        try (OnnxGraph graph = new OnnxGraph(folder)) {
            return graph.finish(new EncoderGraph(config, graph, tensors, int8).output(asEncoder));
        }
    }

    private String output(boolean asEncoder) throws IOException {
        String states = embeddings();
        int layers = config.size("num_hidden_layers", "n_layers");
        for (int layer = 0; layer < layers; layer++) {
            // The classifier reads the first token alone, so the last layer computes only that one.
            String wanted = asEncoder || layer < layers - 1
                    ? states
                    : graph.op("Gather", Map.of("axis", 1), byPost(states), graph.scalar(OnnxGraph.INT64, 0));
            states = layer((distilled ? "transformer.layer." : "encoder.layer.") + layer + ".", states, wanted);
        }
        if (asEncoder) {
            return graph.op("Flatten", byPost(states));
        }
        String pooled = linear.inFloats(
                distilled ? "pre_classifier" : config.isRoberta() ? "classifier.dense" : "pooler.dense", states);
        return linear.inFloats(
                config.isRoberta() ? "classifier.out_proj" : "classifier",
                graph.op(distilled ? "Relu" : "Tanh", pooled));
    }

    private String embeddings() throws IOException {
        String first = graph.longs(config.firstPosition());
        String end = graph.op("Add", first, graph.op("Shape", Map.of("start", 1), ids));
        String positions =
                graph.op("Slice", linear.stored("embeddings.position_embeddings.weight"), first, end, graph.longs(0));
        if (!distilled) {
            positions = graph.op(
                    "Add",
                    positions,
                    graph.op(
                            "Gather",
                            linear.stored("embeddings.token_type_embeddings.weight"),
                            config.isRoberta() ? graph.longs(0) : graph.input("token_type_ids")));
        }
        String sum =
                graph.op("Add", graph.op("Gather", linear.stored("embeddings.word_embeddings.weight"), ids), positions);
        return normalized("embeddings.LayerNorm", byToken(sum));
    }

    /** Returns the new states of the tokens that are {@code wanted}. */
    private String layer(String prefix, String states, String wanted) throws IOException {
        BinaryOperator<String> name = (bert, distilbert) -> prefix + (distilled ? distilbert : bert);
        String attended = graph.op(
                "MultiHeadAttention",
                Map.of("num_heads", config.size("num_attention_heads", "n_heads")),
                byPost(dense(name.apply("attention.self.query", "attention.q_lin"), wanted)),
                byPost(dense(name.apply("attention.self.key", "attention.k_lin"), states)),
                byPost(dense(name.apply("attention.self.value", "attention.v_lin"), states)),
                "",
                mask);
        String joined = dense(name.apply("attention.output.dense", "attention.out_lin"), byToken(attended));
        String mixed =
                normalized(name.apply("attention.output.LayerNorm", "sa_layer_norm"), graph.op("Add", joined, wanted));
        String wide = dense(name.apply("intermediate.dense", "ffn.lin1"), mixed);
        String active =
                switch (activation(config)) {
                    case "relu" -> graph.op("Relu", wide);
                    case "gelu_new" -> graph.op("Gelu", Map.of("approximate", "tanh"), wide);
                    default -> graph.op("Gelu", wide);
                };
        String narrow = dense(name.apply("output.dense", "ffn.lin2"), active);
        return normalized(name.apply("output.LayerNorm", "output_layer_norm"), graph.op("Add", narrow, mixed));
    }

    private String dense(String layer, String x) throws IOException {
        return int8 ? linear.inIntegers(layer, x) : linear.inFloats(layer, x);
    }

    private String normalized(String layer, String x) throws IOException {
        float epsilon = (float) config.json().path("layer_norm_eps").asDouble(1e-12);
        return graph.op(
                "LayerNormalization",
                Map.of("epsilon", epsilon),
                x,
                linear.stored(layer + ".weight"),
                linear.stored(layer + ".bias"));
    }

    private String byPost(String x) {
        String posts = graph.op("Shape", Map.of("end", 1), ids);
        return graph.op("Reshape", x, graph.op("Concat", Map.of("axis", 0), posts, graph.longs(-1, width)));
    }

    private String byToken(String x) {
        return graph.op("Reshape", x, graph.longs(-1, width));
    }
}
