package dev.flathash.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Encodes an instant as a decimal number of milliseconds since the epoch, with a fraction only if it is finer.
 *
 * <p>The number is zero, or has 11 to 15 digits before its point. With fewer it could be another program's seconds, and
 * with more its microseconds. Whole, positive milliseconds are the usual case, and need no {@code BigDecimal}.
 */
final class EpochMillis {

    private static final int NANOS_PER_MILLI = 1_000_000;
    private static final int MIN_DIGITS = 11;
    private static final int MAX_DIGITS = 15;
    private static final Pattern NUMBER = Pattern.compile("0|-?[1-9]\\d{10,14}(?:\\.\\d{1,6})?");

    /** The first second whose milliseconds have 11 digits. */
    private static final long START = 10_000_000;

    /** The first second whose milliseconds have 16 digits. */
    private static final long END = 1_000_000_000_000L;

    private EpochMillis() {}

    /** Returns null if the instant has no such number. */
    static byte @Nullable [] print(Instant instant) {
        long second = instant.getEpochSecond();
        if (instant.getNano() % NANOS_PER_MILLI == 0 && second >= START && second < END) {
            return Utf8.encode(instant.toEpochMilli());
        }
        BigDecimal seconds = BigDecimal.valueOf(second).add(BigDecimal.valueOf(instant.getNano(), 9));
        String millis = seconds.movePointRight(3).stripTrailingZeros().toPlainString();
        return NUMBER.matcher(millis).matches() ? Utf8.encode(millis) : null;
    }

    /** Returns null if the bytes are no such number. */
    static @Nullable Instant parse(byte[] bytes) {
        long millis = 0;
        int digits = 0;
        while (digits < bytes.length && bytes[digits] >= '0' && bytes[digits] <= '9') {
            millis = 10 * millis + bytes[digits++] - '0';
        }
        if (digits == bytes.length && digits >= MIN_DIGITS && digits <= MAX_DIGITS && bytes[0] != '0') {
            return Instant.ofEpochMilli(millis);
        }
        // Digits and then a dash are the year of an ISO date.
        if (digits > 0 && digits < bytes.length && bytes[digits] == '-') {
            return null;
        }
        String text = new String(bytes, ISO_8859_1);
        return NUMBER.matcher(text).matches() ? ofSeconds(new BigDecimal(text).movePointLeft(3)) : null;
    }

    private static Instant ofSeconds(BigDecimal seconds) {
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        return Instant.ofEpochSecond(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).intValueExact());
    }
}
