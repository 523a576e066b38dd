package dev.tweetstorm.tweets;

/** What a model's tokenizer made of a chunk. The model owns the type; everything between it and an engine passes it on. */
public interface Features {
    int size();

    /** False when the model has nothing to go on for this tweet. */
    boolean judgeable(int row);
}
