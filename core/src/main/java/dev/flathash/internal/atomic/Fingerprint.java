package dev.flathash.internal.atomic;

import dev.flathash.internal.text.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;

/** A digest of some words, as 22 characters that are safe in a key. Receipts hold it, so its inputs may not change. */
final class Fingerprint {

    private final MessageDigest digest = Digests.of("SHA-256");

    /** The length goes first, so that no two lists of words give the same bytes. */
    Fingerprint add(byte[] word) {
        digest.update(ByteBuffer.allocate(Integer.BYTES).putInt(word.length).array());
        digest.update(word);
        return this;
    }

    String text() {
        return Digests.text(digest.digest());
    }
}
