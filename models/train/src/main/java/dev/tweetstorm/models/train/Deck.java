package dev.tweetstorm.models.train;

import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Deals numbers in random order, and shuffles them again when they run out. */
final class Deck {
    private final int[] cards;
    private final SplittableRandom random;
    private int dealt;

    Deck(int[] cards, SplittableRandom random) {
        this.cards = cards.clone();
        this.random = random;
    }

    int size() {
        return cards.length;
    }

    int[] draw(int count) {
        return IntStream.generate(this::draw).limit(count).toArray();
    }

    int draw() {
        dealt = dealt == cards.length ? 0 : dealt;
        int other = random.nextInt(dealt, cards.length);
        int card = cards[other];
        cards[other] = cards[dealt];
        cards[dealt++] = card;
        return card;
    }
}
