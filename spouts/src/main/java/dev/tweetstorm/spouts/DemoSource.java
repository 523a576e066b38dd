package dev.tweetstorm.spouts;

import dev.tweetstorm.config.Settings;
import dev.tweetstorm.spouts.intake.Intake;
import dev.tweetstorm.spouts.intake.Source;
import dev.tweetstorm.spouts.intake.SourceReader;
import dev.tweetstorm.spouts.intake.StreamGate;
import dev.tweetstorm.tweets.ChunkBuilder;
import dev.tweetstorm.tweets.Draft;
import dev.tweetstorm.tweets.Field;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;

/** Makes posts up, from model-written sentences, about three things whose moods wander and now and then jump. It begins in the past. */
record DemoSource(Settings settings) implements Source {

    private static final Duration PAST = Duration.ofMinutes(15);
    private static final long TICK_MILLIS = 100;

    private static final List<String> SUBJECTS = List.of("coffee", "train", "weather");
    private static final List<String> TAGS = List.of("", "", "", " #monday", " #citylife", " tbh", " today", " again");

    private static final List<String> GLAD = List.of(
            "Honestly the %s made my whole morning 😊",
            "Loving the %s right now, could not ask for more",
            "What a treat, the %s is wonderful",
            "Best %s in weeks, thank you!",
            "So happy with the %s ❤️",
            "Great %s, good company, no complaints",
            "I was worried but the %s turned out lovely",
            "Perfect %s for a fresh start 🎉",
            "Really pleased with the %s, well done");

    private static final List<String> PLAIN = List.of(
            "Does anyone know about the %s on the north side?",
            "Checking the %s before the meeting",
            "A new report on the %s is due on Thursday",
            "The council will discuss the %s at noon",
            "Asking a colleague about the %s");

    private static final List<String> CROSS = List.of(
            "The %s is awful and I am sick of it",
            "Worst %s ever, what a mess 😡",
            "So disappointed by the %s",
            "Ugh, the %s ruined my plans",
            "I hate this %s, it gets worse every day",
            "Terrible %s and nobody even says sorry",
            "Not happy with the %s at all 😞",
            "Why is the %s always so bad?",
            "Fed up with this miserable %s");

    @Override
    public SourceReader open(Context context) {
        return this::read;
    }

    private void read(Intake intake) {
        StreamGate gate = new StreamGate(intake, settings);
        String run = UUID.randomUUID().toString().substring(0, 8);
        ChunkBuilder chunks =
                new ChunkBuilder(Sources.DEMO, InstantSource.system(), chunk -> gate.admit(chunk, Intake.NO_POSITION));
        chunks.stream(run, true);
        SplittableRandom random = new SplittableRandom();
        Draft draft = new Draft();
        long number = 0;
        for (long time = System.currentTimeMillis() - PAST.toMillis(); !intake.isStopped(); time += TICK_MILLIS) {
            if (time > System.currentTimeMillis()) {
                chunks.flush();
                intake.rest(Duration.ofMillis(time - System.currentTimeMillis()));
            }
            for (int topic = 0; topic < SUBJECTS.size(); topic++) {
                double seconds = time / 1e3;
                // The trains break down for a while in every seven minutes, and people have more to say then.
                boolean upset = topic == 1 && seconds % 420 < 110;
                double mood = 0.35
                        - 0.25 * topic
                        + 0.17 * Math.sin(seconds / (70 + 45 * topic))
                        + 0.05 * Math.sin(seconds / 23 + topic)
                        - (upset ? 0.65 : 0);
                for (double due = random.nextDouble() + (upset ? 7 : 4) + Math.sin(seconds / 90 + 2 * topic);
                        due >= 1;
                        due--) {
                    List<String> sentences =
                            random.nextDouble() < 0.25 ? PLAIN : random.nextDouble(-1, 1) < mood ? GLAD : CROSS;
                    String text =
                            sentences.get(random.nextInt(sentences.size())).replace("%s", SUBJECTS.get(topic))
                                    + TAGS.get(random.nextInt(TAGS.size()));
                    chunks.add(
                            ++number,
                            draft.clear()
                                    .set(Field.ID, run + "-" + number)
                                    .set(Field.TEXT, text)
                                    .set(Field.AUTHOR, "generated")
                                    .createdAt(time));
                }
            }
        }
        chunks.flush();
    }
}
