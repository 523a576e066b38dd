package dev.tweetstorm.models;

import static dev.tweetstorm.tweets.Sentiment.NEGATIVE;
import static dev.tweetstorm.tweets.Sentiment.NEUTRAL;
import static dev.tweetstorm.tweets.Sentiment.POSITIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tweetstorm.models.load.Models;
import dev.tweetstorm.tweets.Samples;
import dev.tweetstorm.tweets.Scores;
import dev.tweetstorm.tweets.Sentiment;
import dev.tweetstorm.tweets.text.Marks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Tests the default model on model-written templates, after Ribeiro et al. 2020. None is among the templates that it was trained on, though many
 * of the words are. It prints each rate of success, which docs/models.md gives.
 */
class CheckListTest {
    private static final Model MODEL = Models.lstm("default");
    private static final Scorer POSTS = Scorer.open(MODEL, "scalar");
    private static final Scorer TARGETS = Scorer.open(MODEL.targetModel().orElseThrow(), "scalar");
    private static final Pattern CHOICE = Pattern.compile("\\{([^{}]*)}");

    private static final String THING = "{the kettle|our cabin|that lecture|their new router|last night's dinner}";
    private static final String GOOD = "{good|great|marvellous|splendid|charming|exciting|nice|impressive}";
    private static final String BAD = "{bad|awful|nasty|miserable|horrid|terrible|dull|disappointing}";
    private static final String PLAIN =
            "The council meets on Tuesday at the town hall to go through the agenda for the coming month. "
                    + "The minutes of the last meeting are on the table by the door. Members of the public can sit in the gallery. "
                    + "The road by the station is due to be resurfaced in the second week of May. ";

    /** Returns every sentence that the templates can give. */
    private static List<String> all(String... templates) {
        return Stream.of(templates)
                .flatMap(template -> {
                    Matcher choice = CHOICE.matcher(template);
                    return !choice.find()
                            ? Stream.of(template)
                            : Stream.of(choice.group(1).split("\\|", -1))
                                    .flatMap(word -> all(template.substring(0, choice.start())
                                                    + word
                                                    + template.substring(choice.end()))
                                            .stream());
                })
                .toList();
    }

    private static Scores scores(Scorer scorer, List<String> texts) {
        return scorer.score(Samples.chunk(texts.toArray(String[]::new)).tweets());
    }

    private static double rate(String name, List<String> texts, IntPredicate passes) {
        List<String> missed = IntStream.range(0, texts.size())
                .filter(passes.negate())
                .mapToObj(texts::get)
                .toList();
        double rate = 1 - (double) missed.size() / texts.size();
        System.out.printf(
                Locale.ROOT,
                "%s: %.0f%% of %d; misses such as %s%n",
                name,
                100 * rate,
                texts.size(),
                missed.stream()
                        .limit(3)
                        .map(text -> StringUtils.right(text, 90))
                        .toList());
        return rate;
    }

    static Stream<Arguments> wholePosts() {
        return Stream.of(
                Arguments.of(
                        "negated praise",
                        List.of(NEGATIVE),
                        all(
                                THING + " turned out not to be " + GOOD,
                                "Sadly " + THING + " just isn't " + GOOD + " anymore",
                                "I wouldn't say " + THING + " was " + GOOD)),
                Arguments.of(
                        "negated complaint",
                        List.of(POSITIVE, NEUTRAL),
                        all(
                                THING + " turned out not " + BAD + " at all",
                                "you know what, " + THING + " wasn't " + BAD,
                                "Two weeks in and no {concerns|faults|snags|complaints|problems} about " + THING)),
                Arguments.of(
                        "but, ending well",
                        List.of(POSITIVE),
                        all(
                                "People call " + THING + " " + BAD + ", but I found it " + GOOD,
                                "A " + BAD + " start but a " + GOOD + " finish")),
                Arguments.of(
                        "but, ending badly",
                        List.of(NEGATIVE),
                        all(
                                "People call " + THING + " " + GOOD + ", but I found it " + BAD,
                                "A " + GOOD + " start but a " + BAD + " finish")),
                Arguments.of(
                        "rising markets",
                        List.of(POSITIVE),
                        all(
                                "{Traders are|I remain|Analysts turn} {bullish|very bullish} {about copper|into earnings|here}",
                                "{Copper|$QLLO|The Nikkei} {rallied|soared|surges|is mooning|beat estimates} {again|after the bell}")),
                Arguments.of(
                        "falling markets",
                        List.of(NEGATIVE),
                        all(
                                "{Traders are|I remain|Analysts turn} {bearish|very bearish} {about copper|into earnings|here}",
                                "{Copper|$QLLO|The Nikkei} {plunged|tumbled|slumps|is tanking|missed estimates} {again|after the bell}")),
                Arguments.of(
                        "approving slang",
                        List.of(POSITIVE),
                        all("{bro|ok|fr} " + THING
                                + " {slaps|was bussin|is goated|was fire|went so hard|is lowkey elite|was a W}")),
                Arguments.of(
                        "scornful slang",
                        List.of(NEGATIVE),
                        all("{bro|ok|fr} " + THING
                                + " {was mid|is so cringe|flopped hard|is pure slop|was an L|is kinda sus|fell off}")),
                Arguments.of(
                        "praise after plain text",
                        List.of(POSITIVE),
                        all("{|" + PLAIN + "|" + PLAIN.repeat(9) + "}" + PLAIN
                                + "{wonderful, I love it|What a brilliant result!}")),
                Arguments.of(
                        "complaint after plain text",
                        List.of(NEGATIVE),
                        all("{|" + PLAIN + "|" + PLAIN.repeat(9) + "}" + PLAIN
                                + "{terrible, I hate it|What an awful mess!}")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("wholePosts")
    void givesTheLabel(String name, List<Sentiment> accepted, List<String> texts) {
        Scores scores = scores(POSTS, texts);
        assertThat(rate(name, texts, row -> accepted.contains(scores.sentiment(row))))
                .isGreaterThan(0.5);
    }

    static Stream<Arguments> preferences() {
        return Stream.of(
                Arguments.of(
                        "comparisons",
                        all(
                                "{For my money|Hands down,|Mum says} XX {makes|builds|sells} a {better|nicer|far superior} {kettle|bike} than YY {does|ever did}",
                                "YY {feels|has become|turned out} {shoddier|a bit worse|less pleasant|slower} than XX {these days|in every way}",
                                "{Give me|I would pick|We always choose} XX over YY",
                                "XX {leaves YY in the dust|is twice as good as YY|trounces YY|outdoes YY}",
                                "YY {will never be as good as|cannot keep up with|is a poor copy of} XX")),
                Arguments.of(
                        "switches",
                        all(
                                "{Our whole office|My sister|Everyone here} {has switched|is moving|defected|swapped over} from YY to XX{| and is delighted| this spring}",
                                "{Cancelled|Binned|Sold} my YY and {signed up with|bought|joined} XX{|, wish I had sooner}",
                                "Came over to XX from YY and it's " + GOOD)),
                Arguments.of(
                        "two opinions",
                        all(
                                "YY {was|has been} " + BAD + " {all year|again}{. Luckily|, yet| and} XX turned out "
                                        + GOOD,
                                "What a " + GOOD + " job by XX{, and|. But} what a " + BAD + " one by YY",
                                "{Three hours waiting for YY|YY charged me twice|Fuming at YY}{.|,} {XX sorted it at once|XX were angels|really grateful to XX}")),
                Arguments.of(
                        "other languages",
                        all(
                                "Para mí XX funciona mejor que YY",
                                "Acabo de cambiar de YY a XX, qué alivio",
                                "YY me tiene harto, XX es una pasada",
                                "À mon avis XX marche mieux que YY",
                                "On vient de passer de YY à XX, quel bonheur",
                                "YY me déçoit, XX est parfait",
                                "Meiner Meinung nach läuft XX besser als YY",
                                "Wir wechseln endlich von YY zu XX",
                                "YY war grottig, XX ist echt toll",
                                "Per me XX funziona meglio di YY",
                                "Siamo passati da YY a XX, finalmente",
                                "YY mi ha deluso, XX è fantastica",
                                "Pra mim XX funciona melhor que YY",
                                "Acabei de mudar de YY para XX, que alívio",
                                "YY me decepcionou, XX é ótima",
                                "برأيي XX أفضل من YY بكثير",
                                "خدمة YY سيئة أما XX فهي ممتازة",
                                "mere liye XX YY se kaafi behtar hai")));
    }

    private static List<String> marked(List<String> templates, String target, String name, String other) {
        return templates.stream()
                .map(text ->
                        text.replace(target, Marks.OPEN + name + Marks.CLOSE).replaceAll("XX|YY", other))
                .toList();
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("preferences")
    void putsThePreferredBrandAhead(String name, List<String> templates) {
        float[] preferred =
                scores(TARGETS, marked(templates, "XX", "Zorvia", "Quillo")).scores();
        float[] other =
                scores(TARGETS, marked(templates, "YY", "Quillo", "Zorvia")).scores();
        assertThat(rate(name, templates, row -> preferred[row] > other[row])).isGreaterThan(0.85);
    }

    @Test
    void theTargetsNameChangesNothingAndARivalsSeldomDoes() {
        List<String> templates = preferences()
                .flatMap(each -> ((List<?>) each.get()[1]).stream().limit(300))
                .map(String::valueOf)
                .toList();
        Scores usual = scores(TARGETS, marked(templates, "XX", "Zorvia", "Quillo"));
        List<String> texts = new ArrayList<>();
        List<Boolean> same = new ArrayList<>();
        for (String name : List.of("Trump", "Disney", "Comcast", "Aisha", "@virginamerica", "Best Buy")) {
            List<String> english = templates.subList(0, 100);
            assertThat(scores(TARGETS, marked(english, "XX", name, "Quillo")).scores())
                    .containsExactly(Arrays.copyOf(usual.scores(), 100));
            Scores withRival = scores(TARGETS, marked(templates, "XX", "Zorvia", name));
            texts.addAll(marked(templates, "XX", "Zorvia", name));
            IntStream.range(0, templates.size())
                    .forEach(row -> same.add(withRival.sentiment(row) == usual.sentiment(row)));
        }
        assertThat(rate("the rival's name swapped", texts, same::get)).isGreaterThan(0.9);
    }

    @Test
    void anOpinionFarFromTheNameIsRead() {
        String start = "My notes on " + Marks.OPEN + "Zorvia" + Marks.CLOSE + ". " + PLAIN.repeat(3);
        float[] scores = scores(TARGETS, List.of(start + "Terrible, I hate it", start + "Wonderful, I love it"))
                .scores();
        assertThat(scores[0]).isLessThan(-0.3f);
        assertThat(scores[1]).isGreaterThan(0.3f);
    }
}
