package dev.tweetstorm.models.transformer;

import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.TensorInfo;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.tweets.faults.UserException;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;

/** Posts of similar length, which go through the model together. */
record Batch(TokenIds posts, int[] rows) {
    /** Leaves out the posts that have no tokens. Each batch has about this many tokens, its padding included. */
    static List<Batch> of(TokenIds posts, int tokens) {
        int[] order = IntStream.range(0, posts.size())
                .filter(posts::judgeable)
                .boxed()
                .sorted(Comparator.comparing(posts::length).reversed())
                .mapToInt(Integer::intValue)
                .toArray();
        List<Batch> batches = new ArrayList<>();
        for (int from = 0, to = 1; from < order.length; from = to++) {
            int longest = posts.length(order[from]);
            while (to < order.length
                    && (to - from + 1) * longest <= tokens
                    && posts.length(order[to]) * 5 >= longest * 4) {
                to++;
            }
            batches.add(new Batch(posts, Arrays.copyOfRange(order, from, to)));
        }
        return batches;
    }

    /** Returns rows × outputs. */
    float[] logits(OrtSession session, int padding) throws OrtException {
        int length = posts.length(rows[0]);
        Map<String, OnnxTensor> inputs = new HashMap<>();
        try {
            for (var input : session.getInputInfo().entrySet()) {
                long[] values = values(input.getKey(), length, padding);
                long[] shape = {rows.length, length};
                inputs.put(
                        input.getKey(),
                        ((TensorInfo) input.getValue().getInfo()).type == OnnxJavaType.INT32
                                ? OnnxTensor.createTensor(
                                        OrtEnvironment.getEnvironment(),
                                        IntBuffer.wrap(Arrays.stream(values)
                                                .mapToInt(Math::toIntExact)
                                                .toArray()),
                                        shape)
                                : OnnxTensor.createTensor(
                                        OrtEnvironment.getEnvironment(), LongBuffer.wrap(values), shape));
            }
            try (OrtSession.Result result = session.run(inputs)) {
                FloatBuffer output = ((OnnxTensor) result.get("logits").orElse(result.get(0))).getFloatBuffer();
                float[] logits = new float[output == null ? 0 : output.remaining()];
                Optional.ofNullable(output).ifPresent(floats -> floats.get(logits));
                return logits;
            }
        } finally {
            OnnxValue.close(inputs);
        }
    }

    private long[] values(String input, int length, int padding) {
        long[] values = new long[rows.length * length];
        IntBinaryOperator value =
                switch (input) {
                    case "input_ids" ->
                        (row, token) -> token < posts.length(row)
                                ? posts.ids()[posts.offsets()[row] + token]
                                        & ~(Subwords.NEXT_PIECE | Subwords.SECOND_TEXT)
                                : padding;
                    case "attention_mask" -> (row, token) -> token < posts.length(row) ? 1 : 0;
                    case "token_type_ids" ->
                        (row, token) -> token < posts.length(row)
                                        && (posts.ids()[posts.offsets()[row] + token] & Subwords.SECOND_TEXT) != 0
                                ? 1
                                : 0;
                    default ->
                        throw new UserException(
                                "it asks for an input named " + input + ", which a classifier of texts does not have");
                };
        Arrays.setAll(values, at -> value.applyAsInt(rows[at / length], at % length));
        return values;
    }
}
