package dev.flathash.internal.rules;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flathash.Bounds;
import dev.flathash.Increment;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One integer increment under its bounds and under the value limit.
 *
 * <p>The limit is sent as one more bound. If that alone refused the step and the rules let the longer number through,
 * the step is tried again with room for it. Only a value limit below 20 bytes can cause that.
 *
 * @param allowed the values from which the caller's bounds allow the step, whatever the value limit says
 * @param bytes the room for the sum
 */
public record Addition(SizeRules rules, byte[] key, byte[] field, long delta, StartRange allowed, int bytes)
        implements NumberAddition {

    public static final Increment NOT_FOUND = new Result(Increment.Outcome.NOT_FOUND, 0);

    private static final int LONGEST_LONG = Long.toString(Long.MIN_VALUE).length();

    public Addition(SizeRules rules, byte[] key, byte[] field, long delta, StartRange allowed) {
        this(rules, key, field, delta, allowed, rules.maxValueBytes());
    }

    /** The integers whose digits fit in so many bytes. */
    public static Bounds fitting(int bytes) {
        if (bytes >= LONGEST_LONG) {
            return Bounds.none();
        }
        long largest = bytes == LONGEST_LONG - 1 ? Long.MAX_VALUE : Long.parseLong("9".repeat(bytes));
        return Bounds.between(-Long.parseLong("0" + "9".repeat(bytes - 1)), largest);
    }

    /** Tells whether the value limit may refuse a step that the caller's bounds allow. */
    public boolean isNarrowed() {
        return bytes < LONGEST_LONG;
    }

    /** Adds the field, the delta, and the lowest and highest start. */
    @Override
    public List<byte[]> arguments() {
        StartRange range = isNarrowed() ? allowed.and(StartRange.of(delta, fitting(bytes))) : allowed;
        List<byte[]> ends = range.arguments();
        return List.of(field, Utf8.encode(delta), ends.get(0), ends.get(1));
    }

    @Override
    public byte @Nullable [] sumFrom(byte[] stored) {
        try {
            long start = Long.parseLong(new String(stored, UTF_8));
            return allowed.contains(start) ? Utf8.encode(start + delta) : null;
        } catch (NumberFormatException refusedByTheScript) {
            return null;
        }
    }

    @Override
    public @Nullable Addition retryAfter(ScriptResult result) {
        if (!result.is(Tag.BOUNDS)) {
            return null;
        }
        long stored = result.detail(0).number();
        if (!allowed.contains(stored)) {
            rules.incrementRefused();
            return null;
        }
        int needed = Long.toString(stored + delta).length();
        if (needed > Long.toString(stored).length()) {
            rules.valueTooLong(key, field, needed);
        }
        return new Addition(rules, key, field, delta, allowed, needed);
    }

    /** Interprets a final result, which reports the value that the script found. */
    public Increment interpret(ScriptResult result) {
        return switch (result.tag()) {
            case ABSENT -> NOT_FOUND;
            case BOUNDS ->
                new Result(Increment.Outcome.OUT_OF_BOUNDS, result.detail(0).number());
            default ->
                new Result(
                        Increment.Outcome.APPLIED,
                        result.requireOk(key).detail(0).number() + delta);
        };
    }

    private record Result(Increment.Outcome outcome, long value) implements Increment {}
}
