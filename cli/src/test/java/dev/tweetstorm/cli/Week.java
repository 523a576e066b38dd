package dev.tweetstorm.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** A week of model-written posts on two ferry lines. Redline has a bad Sunday, on which New York's clocks go forward. */
final class Week {
    static final ZoneId ZONE = ZoneId.of("America/New_York");
    static final LocalDate BAD_DAY = LocalDate.of(2024, 3, 10);
    static final String HOSTILE =
            "awful <img src=x onerror=document.title='owned'><script>document.title='owned'</script> {a|b} '); DROP DATAVERSE x; -- I hate redline";

    private static final List<String> GLAD =
            List.of("I love the", "Thank you, wonderful", "So happy on the", "Great crew on the");
    private static final List<String> CROSS =
            List.of("I hate the", "Terrible, awful", "So sad on the", "Worst trip ever on the");
    private static final List<String> ENDS =
            List.of("deck", "boat", "pier", "ramp", "cabin", "route", "crossing", "shuttle", "service");

    private Week() {}

    static Path write(Path folder) throws IOException {
        Random random = new Random(1);
        List<String> rows = new ArrayList<>(List.of("id,created_at,author,text"));
        Instant end = BAD_DAY.plusDays(2).atStartOfDay(ZONE).toInstant();
        for (Instant time = BAD_DAY.minusDays(5).atStartOfDay(ZONE).toInstant();
                time.isBefore(end);
                time = time.plusSeconds(150)) {
            ZonedDateTime local = time.atZone(ZONE);
            boolean isBad = local.toLocalDate().equals(BAD_DAY) && local.getHour() >= 9 && local.getHour() < 15;
            for (String line : isBad ? List.of("redline", "blueline", "!", "!") : List.of("redline", "blueline")) {
                if (random.nextDouble() < (local.getHour() < 6 ? 0.3 : 0.9)) {
                    String text = oneOf(!line.equals("!") && random.nextInt(3) > 0 ? GLAD : CROSS, random) + " "
                            + (line.equals("!") ? "redline" : line) + " " + oneOf(ENDS, random)
                            + (line.equals("!") ? ", engine fire" : "") + " " + random.nextInt(100);
                    rows.add("%d,%s,user%d,\"%s\""
                            .formatted(rows.size(), time.plusSeconds(random.nextInt(150)), random.nextInt(900), text));
                }
            }
        }
        rows.add("hostile,%s,<u>x</u>,\"%s\"".formatted(end.minusMillis(1), HOSTILE));
        rows.add("empty,%s,nobody,".formatted(end.minusMillis(1)));
        return Files.write(folder.resolve("week.csv"), rows);
    }

    private static String oneOf(List<String> texts, Random random) {
        return texts.get(random.nextInt(texts.size()));
    }
}
