package dev.tweetstorm.tweets.read;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What a file's first rows show that its names do not.
 *
 * @param columns the roles whose column is not the one with the usual name. A role with an empty name has none
 * @param address the column with each post's own address, if that is needed for an id or an author, or else empty
 * @param authorIsInAddress whether the address names the author better than the author's column does
 */
record Findings(
        Map<Role, String> columns,
        String address,
        boolean authorIsInAddress,
        TextEscaping escaping,
        Optional<TweetClock> clock,
        List<String> notices) {
    static final Findings NONE = new Findings(Map.of(), "", false, TextEscaping.NONE, Optional.empty(), List.of());
}
