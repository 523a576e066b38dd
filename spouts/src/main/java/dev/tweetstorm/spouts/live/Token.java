package dev.tweetstorm.spouts.live;

import static java.util.Objects.requireNonNullElse;

import dev.tweetstorm.tweets.faults.UserException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A bearer token. It is read where it is used, so it is in no setting, and it is taken out of what a server says. */
public final class Token {
    private final String value;

    private Token(String value) {
        this.value = value;
    }

    /** Reads the file if one is named, and otherwise the environment variable. The token is absent if that is not set. */
    public static Token of(Optional<Path> file, String variable) {
        String value = file.map(
                        path -> UserException.tryToGet("read the token in " + path, () -> Files.readString(path)))
                .orElseGet(() -> requireNonNullElse(System.getenv(variable), ""))
                .strip();
        if (!value.matches(file.isPresent() ? "[!-~]+" : "[!-~]*")) {
            throw new UserException(
                    file.map(Path::toString).orElse(variable) + " must hold the token and nothing else");
        }
        return new Token(value);
    }

    public boolean isPresent() {
        return !value.isEmpty();
    }

    String header() {
        return "Bearer " + value;
    }

    String withheldFrom(String text) {
        return isPresent() ? text.replace(value, "TOKEN") : text;
    }
}
