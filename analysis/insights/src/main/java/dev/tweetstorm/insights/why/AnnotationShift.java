package dev.tweetstorm.insights.why;

import static java.util.stream.Collectors.toMap;

import dev.tweetstorm.insights.events.Wording;
import dev.tweetstorm.store.Posts.Post;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Says which themes, or other annotations, some posts have more often than others by more than chance. */
final class AnnotationShift {
    private static final double LEAST_ERRORS = 3;
    private static final int MOST_NAMED = 3;

    private AnnotationShift() {}

    /** Returns a sentence for each annotation that has such a label. */
    static List<String> between(List<Post> own, List<Post> others) {
        List<String> sentences = new ArrayList<>();
        for (String name : new TreeSet<>(own.stream()
                .flatMap(post -> post.annotations().keySet().stream())
                .toList())) {
            Map<String, Double> here = shares(own, name);
            Map<String, Double> usual = shares(others, name);
            List<String> commoner = here.keySet().stream()
                    .filter(label -> !label.isEmpty()
                            && isAbove(
                                    here.getOrDefault(label, 0.0),
                                    own.size(),
                                    usual.getOrDefault(label, 0.0),
                                    others.size()))
                    .sorted(Comparator.comparingDouble(
                            label -> usual.getOrDefault(label, 0.0) - here.getOrDefault(label, 0.0)))
                    .limit(MOST_NAMED)
                    .map(label -> String.format(
                            Locale.ROOT,
                            "“%s” (%.0f%% against %.0f%%)",
                            label,
                            100 * here.getOrDefault(label, 0.0),
                            100 * usual.getOrDefault(label, 0.0)))
                    .toList();
            if (!commoner.isEmpty()) {
                sentences.add("By " + name + ", more of them are " + Wording.list(commoner, MOST_NAMED) + ".");
            }
        }
        return sentences;
    }

    private static Map<String, Double> shares(List<Post> posts, String name) {
        return posts.stream()
                .collect(toMap(
                        post -> post.annotations().getOrDefault(name, ""),
                        post -> 1.0 / posts.size(),
                        Double::sum,
                        TreeMap::new));
    }

    private static boolean isAbove(double share, int posts, double usual, int others) {
        double both = (share * posts + usual * others) / (posts + others);
        return others > 0
                && share * posts >= 5
                && share - usual > LEAST_ERRORS * Math.sqrt(both * (1 - both) * (1.0 / posts + 1.0 / others));
    }
}
