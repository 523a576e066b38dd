package dev.tweetstorm.models;

/**
 * The weights of embedding → LSTM → softmax. Matrices are row-major, with the gates in PyTorch's order: input, forget,
 * cell, output. The arrays are shared, and nobody writes to them.
 *
 * @param inputs the embedding size
 * @param embedding tokens × inputs; row 0 is the padding
 * @param input 4·hidden × inputs
 * @param recurrent 4·hidden × hidden
 * @param bias 4·hidden
 * @param output classes × hidden
 */
public record LstmWeights(
        int inputs,
        int hidden,
        int classes,
        float[] embedding,
        float[] input,
        float[] recurrent,
        float[] bias,
        float[] output,
        float[] outputBias) {
    public int tokens() {
        return embedding.length / inputs;
    }
}
