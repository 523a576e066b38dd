package dev.tweetstorm.models.train;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.models.text.ModelCard;
import dev.tweetstorm.models.text.TokenIds;
import dev.tweetstorm.models.text.TokenRules;
import dev.tweetstorm.models.text.Vocabulary;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Prints a model's token ids for each line of the standard input, for recipes in other languages. A marked target gets the id after the model's last. */
public final class TokenPrinter {
    private TokenPrinter() {}

    public static void main(String[] model) throws IOException {
        Vocabulary vocabulary = new Vocabulary(
                Stream.concat(Models.lstm(model[0]).vocabulary().words().stream(), Stream.of(TokenRules.TARGET))
                        .distinct()
                        .toList());
        ModelCard card = new ModelCard("", List.of(), List.of(), TokenRules.TARGETS, 0, "");
        ChunkBuilder chunks = new ChunkBuilder("", InstantSource.system(), chunk -> {
            TokenIds posts = card.encode(vocabulary, chunk.tweets());
            StringBuilder lines = new StringBuilder();
            for (int row = 0; row < posts.size(); row++) {
                Arrays.stream(posts.ids(), posts.offsets()[row], posts.offsets()[row + 1])
                        .forEach(id -> lines.append(id).append(' '));
                lines.append('\n');
            }
            System.out.print(lines);
        });
        Draft draft = new Draft();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, UTF_8))) {
            in.lines()
                    .forEach(line ->
                            chunks.add(0, draft.clear().set(Field.ID, "0").set(Field.TEXT, line)));
        }
        chunks.flush();
    }
}
