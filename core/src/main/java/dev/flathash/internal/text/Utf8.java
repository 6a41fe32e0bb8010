package dev.flathash.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.springframework.util.Assert;

/** Text to bytes and back, without the JDK's silent replacement of what is malformed. */
public final class Utf8 {

    /** Enough for a usual key. A longer one may end in a token, which must not get into a log. */
    private static final int QUOTED_LENGTH = 80;

    /** Each script call has several counts and flags. */
    private static final byte[][] SMALL_NUMBERS =
            LongStream.rangeClosed(0, 512).mapToObj(Utf8::digits).toArray(byte[][]::new);

    private Utf8() {}

    /** Encodes text. Half a surrogate pair is refused: it would become {@code ?}, and so another id or value. */
    public static byte[] encode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                Assert.isTrue(UTF_8.newEncoder().canEncode(text), "the text holds half of a surrogate pair");
                break;
            }
        }
        return text.getBytes(UTF_8);
    }

    /** Encodes a number. The bytes may be shared, so they must not be changed. */
    public static byte[] encode(long number) {
        return number >= 0 && number < SMALL_NUMBERS.length ? SMALL_NUMBERS[(int) number] : digits(number);
    }

    private static byte[] digits(long number) {
        return Long.toString(number).getBytes(ISO_8859_1);
    }

    public static byte[] join(byte[]... parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += part.length;
        }
        ByteBuffer joined = ByteBuffer.allocate(length);
        for (byte[] part : parts) {
            joined.put(part);
        }
        return joined.array();
    }

    /** Decodes text. Bytes that are not UTF-8 are refused: saving their replacement would destroy them. */
    public static String decode(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\uFFFD') >= 0) {
            Assert.isTrue(Arrays.equals(text.getBytes(UTF_8), bytes), "the bytes are not UTF-8");
        }
        return text;
    }

    /** Quotes a key or name for a message: on one line, and cut if it is long. */
    public static String quote(byte[] bytes) {
        String text = new String(bytes, 0, Math.min(bytes.length, QUOTED_LENGTH), UTF_8);
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints().forEach(c -> {
            boolean breaksLine = Character.isISOControl(c) || c == '\u2028' || c == '\u2029';
            quoted.append(breaksLine ? "\\u%04x".formatted(c) : Character.toString(c));
        });
        return quoted.append(bytes.length > QUOTED_LENGTH ? "...'" : "'").toString();
    }

    public static String quote(String text) {
        return quote(text.getBytes(UTF_8));
    }
}
