package dev.tweetstorm.models.simd;

import dev.tweetstorm.models.LstmEngine;
import dev.tweetstorm.models.LstmWeights;
import dev.tweetstorm.models.Model;
import dev.tweetstorm.models.PaddingStates;
import dev.tweetstorm.models.TokenIds;
import dev.tweetstorm.models.Vocabulary;
import java.util.Arrays;

/**
 * Gives each vector lane a tweet. Tweets are sorted by length and scored in blocks, each of which starts from the state
 * after the padding that all its tweets share.
 */
final class SimdEngine extends LstmEngine {
    private static final int WIDTH = Lanes.BLOCK;

    /** Sorting this many at a time leaves little padding in a block, while their token ids stay in the cache. */
    private static final int SORTED_TOGETHER = 8192;

    private final PaddingStates padding;
    private final float[] gateWeights;
    private final int[] order = new int[SORTED_TOGETHER];

    /** Rows of {@link #WIDTH} lanes: the embedding and then the hidden state, which together feed the gates. */
    private final float[] inputs;

    private final float[] gates;
    private final float[] cells;
    private final float[] squashedCells;
    private final float[] logits;
    private final int[] embeddingRows;

    /**
     * The kernels of one step. Calling them through an array keeps the compiler from inlining them all into one method,
     * where they would pass its budget and run at a third of the speed.
     */
    private final Runnable[] stages;

    SimdEngine(Model model) {
        super(model);
        padding = PaddingStates.of(weights, maxLength);
        gateWeights = pack(weights);
        inputs = new float[(weights.inputs() + weights.hidden()) * WIDTH];
        gates = new float[4 * weights.hidden() * WIDTH];
        cells = new float[weights.hidden() * WIDTH];
        squashedCells = new float[cells.length];
        logits = new float[weights.classes() * WIDTH];
        embeddingRows = new int[maxLength * WIDTH];
        stages = new Runnable[] {
            () -> Lanes.gates(gateWeights, inputs, gates),
            () -> Lanes.tanh(gates),
            () -> Lanes.updateCells(gates, cells, squashedCells),
            () -> Lanes.tanh(squashedCells),
            () -> Lanes.updateHidden(gates, squashedCells, inputs, weights.inputs() * WIDTH)
        };
    }

    @Override
    public String name() {
        return SimdProvider.NAME;
    }

    /**
     * For each unit: its four biases, then its four weights for each input. The sigmoid gates are halved, because σ(x) =
     * (1 + tanh(x / 2)) / 2 lets one tanh serve all four.
     */
    private static float[] pack(LstmWeights w) {
        float[] packed = new float[4 * w.hidden() * (1 + w.inputs() + w.hidden())];
        int at = 0;
        for (int unit = 0; unit < w.hidden(); unit++) {
            for (int k = -1; k < w.inputs() + w.hidden(); k++) {
                for (int gate = 0; gate < 4; gate++) {
                    int row = gate * w.hidden() + unit;
                    float weight = k < 0
                            ? w.bias()[row]
                            : k < w.inputs()
                                    ? w.input()[row * w.inputs() + k]
                                    : w.recurrent()[row * w.hidden() + k - w.inputs()];
                    packed[at++] = gate == 2 ? weight : weight / 2;
                }
            }
        }
        return packed;
    }

    @Override
    protected void score(TokenIds tweets, float[] probabilities) {
        for (int from = 0; from < tweets.size(); from += SORTED_TOGETHER) {
            int count = Math.min(SORTED_TOGETHER, tweets.size() - from);
            tweets.sortByLength(from, from + count, maxLength, order);
            for (int first = 0; first < count; first += WIDTH) {
                scoreBlock(tweets, first, Math.min(WIDTH, count - first), probabilities);
            }
        }
    }

    private void scoreBlock(TokenIds tweets, int first, int count, float[] probabilities) {
        int steps = tweets.length(order[first + count - 1]);
        int hiddenAt = weights.inputs() * WIDTH;
        start(maxLength - steps, hiddenAt);
        transpose(tweets, first, count, steps);
        for (int step = 0; step < steps; step++) {
            embed(step);
            for (Runnable stage : stages) {
                stage.run();
            }
        }
        Lanes.logits(weights.output(), weights.outputBias(), inputs, hiddenAt, logits);
        Lanes.softmax(logits);
        scatter(first, count, probabilities);
    }

    private void start(int pads, int hiddenAt) {
        for (int unit = 0, at = pads * weights.hidden(); unit < weights.hidden(); unit++, at++) {
            Arrays.fill(inputs, hiddenAt + unit * WIDTH, hiddenAt + (unit + 1) * WIDTH, padding.hidden()[at]);
            Arrays.fill(cells, unit * WIDTH, (unit + 1) * WIDTH, padding.cell()[at]);
        }
    }

    /** Lays out where each step of each lane finds its embedding. Shorter tweets and spare lanes get the padding's. */
    private void transpose(TokenIds tweets, int first, int count, int steps) {
        Arrays.fill(embeddingRows, 0, steps * WIDTH, Vocabulary.PADDING);
        int[] ids = tweets.ids();
        int size = weights.inputs();
        for (int lane = 0; lane < count; lane++) {
            int row = order[first + lane];
            int to = (steps - tweets.length(row)) * WIDTH + lane;
            for (int at = tweets.offsets()[row], end = tweets.offsets()[row + 1]; at < end; at++, to += WIDTH) {
                embeddingRows[to] = ids[at] * size;
            }
        }
    }

    private void embed(int step) {
        float[] embedding = weights.embedding();
        for (int k = 0; k < weights.inputs(); k++) {
            for (int lane = 0; lane < WIDTH; lane++) {
                inputs[k * WIDTH + lane] = embedding[embeddingRows[step * WIDTH + lane] + k];
            }
        }
    }

    private void scatter(int first, int count, float[] probabilities) {
        int classes = weights.classes();
        for (int k = 0; k < classes; k++) {
            for (int lane = 0; lane < count; lane++) {
                probabilities[order[first + lane] * classes + k] = logits[k * WIDTH + lane];
            }
        }
    }
}
