package dev.tweetstorm.tweets;

/** What a model's tokenizer made of a chunk. The model owns the type. */
public interface Features {
    int size();

    /** False when the model has nothing to go on for this tweet. */
    boolean judgeable(int row);

    /** In this form they travel from the tokenizer to the engine, and only their model reads it. */
    byte[] toBytes();
}
