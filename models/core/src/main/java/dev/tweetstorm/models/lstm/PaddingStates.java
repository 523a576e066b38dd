package dev.tweetstorm.models.lstm;

import dev.tweetstorm.models.text.Vocabulary;

/**
 * The LSTM's state after each number of padding tokens. Padding comes first and is the same for every tweet, so an
 * engine starts from here and computes only the real tokens.
 *
 * @param hidden (maxLength + 1) × hidden units
 * @param cell likewise
 */
public record PaddingStates(float[] hidden, float[] cell) {
    public static PaddingStates of(LstmWeights weights, int maxLength) {
        int units = weights.hidden();
        PaddingStates states =
                new PaddingStates(new float[(maxLength + 1) * units], new float[(maxLength + 1) * units]);
        float[] h = new float[units];
        float[] c = new float[units];
        for (int pads = 1; pads <= maxLength; pads++) {
            ScalarEngine.step(weights, Vocabulary.PADDING, h, c, new float[4 * units]);
            System.arraycopy(h, 0, states.hidden, pads * units, units);
            System.arraycopy(c, 0, states.cell, pads * units, units);
        }
        return states;
    }
}
