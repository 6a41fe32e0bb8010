package dev.flathash.internal.index;

import dev.flathash.internal.text.Utf8;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * What ties a member to one attempt of a write: a deadline, a nonce, and a checksum of the value, as 20 characters.
 * The checksum lets a save see that a program which knows no index has changed the value under the stamp.
 */
final class Stamp {

    static final int LENGTH = 20;

    private static final Base64.Encoder TEXT = Base64.getUrlEncoder();
    private static final SecureRandom NONCES = new SecureRandom();

    private Stamp() {}

    static byte[] create(long deadline, byte[] valueKey) {
        byte[] nonce = new byte[6];
        NONCES.nextBytes(nonce);
        byte[] time = ByteBuffer.allocate(Long.BYTES).putLong(deadline).array();
        return Utf8.join(TEXT.encode(Arrays.copyOfRange(time, 2, Long.BYTES)), TEXT.encode(nonce), suffix(valueKey));
    }

    /** The last four characters of every stamp for this value. */
    static byte[] suffix(byte[] valueKey) {
        CRC32 checksum = new CRC32();
        checksum.update(valueKey);
        ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES).putInt((int) checksum.getValue());
        return TEXT.encode(Arrays.copyOf(bytes.array(), 3));
    }

    static boolean isFor(byte[] stamp, byte[] valueKey) {
        return Arrays.equals(Arrays.copyOfRange(stamp, LENGTH - 4, LENGTH), suffix(valueKey));
    }

    static long deadline(byte[] stamp) {
        return new BigInteger(1, Base64.getUrlDecoder().decode(Arrays.copyOf(stamp, 8))).longValue();
    }

    static boolean isValid(byte @Nullable [] stamp) {
        return stamp != null
                && stamp.length == LENGTH
                && IntStream.range(0, LENGTH).allMatch(i -> isDigit(stamp[i]));
    }

    private static boolean isDigit(byte c) {
        return c == '-' || c == '_' || (c > 0 && Character.isLetterOrDigit(c));
    }
}
