package dev.tweetstorm.models.dl4j;

import dev.tweetstorm.models.LstmEngine;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.TokenIds;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.ndarray.INDArray;

/** Scores padded tweets with DL4J, as the thesis did. */
final class Dl4jEngine extends LstmEngine {
    /** DL4J holds every step's activations off the heap. This bounds them, and is a whole window of the thesis's model. */
    private static final int MAX_ACTIVATIONS = 50_000 * 30 * (5 + 5);

    private final MultiLayerNetwork network;

    Dl4jEngine(Model model) {
        super(model);
        network = Networks.load(weights, maxLength);
    }

    @Override
    public String name() {
        return Dl4jProvider.NAME;
    }

    @Override
    protected void score(TokenIds tweets, float[] probabilities) {
        int batch = Math.max(1, MAX_ACTIVATIONS / (maxLength * (weights.inputs() + weights.hidden())));
        for (int from = 0; from < tweets.size(); from += batch) {
            int count = Math.min(batch, tweets.size() - from);
            try (INDArray input = Networks.matrix(padded(tweets, from, count), count);
                    INDArray output = network.output(input, false)) {
                System.arraycopy(
                        Networks.values(output), 0, probabilities, from * weights.classes(), count * weights.classes());
            }
        }
    }

    private float[] padded(TokenIds tweets, int from, int count) {
        float[] padded = new float[count * maxLength];
        for (int row = from; row < from + count; row++) {
            int to = (row - from + 1) * maxLength - tweets.length(row);
            for (int at = tweets.offsets()[row]; at < tweets.offsets()[row + 1]; at++) {
                padded[to++] = (float) tweets.ids()[at];
            }
        }
        return padded;
    }

    @Override
    public void close() {
        network.close();
    }
}
