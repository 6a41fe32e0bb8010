package dev.flathash.internal.query;

import java.util.HashMap;
import java.util.Map;
import org.springframework.util.Assert;

/**
 * A pattern of {@code Like} or {@code Containing}. It never backtracks, so a match reads the text once whatever a user
 * has typed. This is the shift-and algorithm: bit n of the state tells that the pattern's first n characters have
 * matched.
 */
final class TextPattern {

    private static final int MAX_LENGTH = 1000;

    /** For each character of the pattern, the bits that it may set. */
    private final Map<Integer, long[]> literals = new HashMap<>();

    /** The bits that any character may set, as each stands for an {@code _}. */
    private final long[] anyOne;

    /** The bits that stay set, as a {@code %} follows each. */
    private final long[] anyMore;

    private int length;

    private TextPattern(String source) {
        Assert.isTrue(source.length() <= MAX_LENGTH, "The text for Like or Containing has over 1,000 characters");
        this.anyOne = new long[source.length() / Long.SIZE + 1];
        this.anyMore = new long[anyOne.length];
    }

    static TextPattern containing(String text) {
        TextPattern pattern = new TextPattern(text);
        pattern.mark(pattern.anyMore);
        text.codePoints().forEach(pattern::addLiteral);
        pattern.mark(pattern.anyMore);
        return pattern;
    }

    /** As in SQL, {@code %} is any text and {@code _} any character. A backslash escapes either, and itself. */
    static TextPattern like(String source) {
        TextPattern pattern = new TextPattern(source);
        int[] characters = source.codePoints().toArray();
        for (int i = 0; i < characters.length; i++) {
            if (characters[i] == '%') {
                pattern.mark(pattern.anyMore);
            } else if (characters[i] == '_') {
                pattern.length++;
                pattern.mark(pattern.anyOne);
            } else if (characters[i] == '\\' && i + 1 < characters.length && "%_\\".indexOf(characters[i + 1]) >= 0) {
                pattern.addLiteral(characters[++i]);
            } else {
                pattern.addLiteral(characters[i]);
            }
        }
        return pattern;
    }

    boolean matches(String text) {
        long[] state = new long[anyOne.length];
        state[0] = 1;
        text.codePoints().forEach(character -> {
            long[] literal = literals.getOrDefault(character, anyOne);
            for (int i = state.length - 1; i >= 0; i--) {
                long advanced = (state[i] << 1) | (i > 0 ? state[i - 1] >>> (Long.SIZE - 1) : 0);
                state[i] = (advanced & (literal[i] | anyOne[i])) | (state[i] & anyMore[i]);
            }
        });
        return (state[length / Long.SIZE] & bit()) != 0;
    }

    private void addLiteral(int character) {
        length++;
        mark(literals.computeIfAbsent(character, first -> new long[anyOne.length]));
    }

    private void mark(long[] bits) {
        bits[length / Long.SIZE] |= bit();
    }

    private long bit() {
        return 1L << (length % Long.SIZE);
    }
}
