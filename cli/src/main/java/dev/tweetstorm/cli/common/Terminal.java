package dev.tweetstorm.cli.common;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.tweetstorm.access.Passwords;
import dev.tweetstorm.models.load.ModelFamily;
import dev.tweetstorm.tweets.faults.UserException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Locale;
import java.util.regex.Pattern;

/** Standard output for results, and standard error for messages and one line of live progress. */
public final class Terminal {
    public static final ModelFamily.Listener DOWNLOADS = new ModelFamily.Listener(Terminal::say, Terminal::progress);

    /** The launcher sets this, as Java cannot tell whether standard error alone is a terminal. */
    private static final boolean LIVE = Boolean.getBoolean("tweetstorm.terminal");

    private static final String ERASE_LINE = "\r\033[K";
    private static final Pattern CONTROLS = Pattern.compile("[\\p{Cc}\\u2028\\u2029\\u202A-\\u202E\\u2066-\\u2069]+");
    private static volatile OutputStream out = new FileOutputStream(FileDescriptor.out);
    private static PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), false, UTF_8);
    private static boolean progressShown;

    /** The reader of the results has closed the pipe, as {@code head} does. That needs no message. */
    public static final class OutputClosed extends RuntimeException {}

    private Terminal() {}

    /** Redirects the output, for a caller that runs a command in its own JVM. */
    public static synchronized void redirect(OutputStream results, PrintStream messages) {
        out = results;
        err = messages;
    }

    public static void write(byte[] results) {
        try {
            out.write(results);
        } catch (IOException e) {
            throw "Broken pipe".equals(e.getMessage())
                    ? new OutputClosed()
                    : UserException.cannot("write the results", e);
        }
    }

    public static void result(String lines) {
        progress("");
        write((lines + "\n").getBytes(UTF_8));
    }

    /** Prints a command's result, as JSON or as formatted text. */
    public static void result(boolean asJson, JsonNode json, String format, Object... values) {
        result(asJson ? json.toString() : format(format, values));
    }

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    public static synchronized void say(String message) {
        progress("");
        err.println(oneLine(Passwords.hiddenIn(message)));
    }

    public static void error(String message) {
        say("tweetstorm: " + message);
    }

    /** Replaces the line of progress; an empty one removes it. Off a terminal it does nothing. */
    public static synchronized void progress(String line) {
        if (LIVE && (progressShown || !line.isEmpty())) {
            err.print(ERASE_LINE + line);
        }
        progressShown = !line.isEmpty();
    }

    /** Replaces control characters, so that text from a post or a file cannot move the cursor or start a line. */
    public static String oneLine(String text) {
        return CONTROLS.matcher(text).replaceAll(" ");
    }

    /** Returns a word as it must be typed in a shell. */
    public static String quoted(String word) {
        return word.matches("[\\w./:-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    public static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
