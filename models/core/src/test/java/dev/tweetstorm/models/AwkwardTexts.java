package dev.tweetstorm.models;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** Texts made of the pieces at which tokenizers go wrong, for property tests in this module and others. */
public final class AwkwardTexts {
    private AwkwardTexts() {}

    public static Arbitrary<String> any() {
        return Arbitraries.of(
                        "i",
                        "can",
                        "t",
                        "good",
                        "abcdefg",
                        "wonderful",
                        "Z",
                        "ooo",
                        "D",
                        "p",
                        "É",
                        "ß",
                        "\u0301",
                        "日",
                        "𐐀",
                        "ｗ",
                        "ﷺ",
                        "😀",
                        "❤",
                        "\uFE0F",
                        "'",
                        "’",
                        "‘",
                        "`",
                        "´",
                        "ʼ",
                        " ",
                        " ",
                        " ",
                        "\n",
                        "@",
                        "#",
                        "_",
                        "7",
                        "3",
                        ":",
                        ";",
                        ")",
                        "(",
                        "-",
                        "!",
                        ".",
                        "…",
                        "<",
                        "^",
                        "[",
                        "{",
                        "&lt;",
                        "&amp;",
                        "http",
                        "https",
                        "://",
                        "WWW")
                .list()
                .ofMaxSize(16)
                .map(parts -> String.join("", parts));
    }
}
