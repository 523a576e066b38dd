package dev.tweetstorm.models.train;

/** Adam (Kingma and Ba 2015), for one array of weights. */
final class Adam {
    private static final float MEAN_DECAY = 0.9f;
    private static final float SQUARE_DECAY = 0.999f;
    private static final float EPSILON = 1e-6f;

    private final float[] weights;
    private final float[] gradient;
    private final float[] mean;
    private final float[] square;
    private int steps;

    Adam(float[] weights, float[] gradient) {
        this.weights = weights;
        this.gradient = gradient;
        mean = new float[weights.length];
        square = new float[weights.length];
    }

    void step(float rate) {
        steps++;
        float size = (float) (rate * Math.sqrt(1 - Math.pow(SQUARE_DECAY, steps)) / (1 - Math.pow(MEAN_DECAY, steps)));
        for (int i = 0; i < weights.length; i++) {
            mean[i] = MEAN_DECAY * mean[i] + (1 - MEAN_DECAY) * gradient[i];
            square[i] = SQUARE_DECAY * square[i] + (1 - SQUARE_DECAY) * gradient[i] * gradient[i];
            weights[i] -= size * mean[i] / ((float) Math.sqrt(square[i]) + EPSILON);
        }
    }
}
