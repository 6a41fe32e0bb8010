package dev.flathash.internal.migrate;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.migrate.StringCommands.StoredString;
import dev.flathash.internal.text.Digests;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** The old strings of one entity as they were found, which may be none. They are parsed when first needed. */
final class OldCopy {

    private static final int DIGEST_BYTES = 12;

    private final Address address;
    private final List<StoredString> strings;
    private final OldFormat format;

    private OldFormat.@Nullable Content content;

    OldCopy(Address address, List<StoredString> strings, OldFormat format) {
        this.address = address;
        this.strings = strings;
        this.format = format;
    }

    Address address() {
        return address;
    }

    List<StoredString> strings() {
        return strings;
    }

    Stream<StoredString> present() {
        return strings.stream().filter(StoredString::exists);
    }

    boolean exists() {
        return present().findAny().isPresent();
    }

    /** The longest lifetime among the strings, in milliseconds, or below zero if one has none. */
    long millis() {
        LongSummaryStatistics all = present().mapToLong(StoredString::millis).summaryStatistics();
        return all.getCount() == 0 || all.getMin() < 0 ? -1 : all.getMax();
    }

    /** Reads the entity, which exists, or throws a {@code DataAccessException} that says why it cannot be read. */
    OldFormat.Content content() {
        if (content == null) {
            for (StoredString string : strings) {
                if (string.fault() != null) {
                    throw string.fault();
                }
            }
            content = format.read(address, strings);
        }
        return content;
    }

    /** Tells whether the strings hold an entity, and more besides than its hash does. */
    boolean hasSurplus() {
        return isReadable() && content().surplus() != null;
    }

    boolean isReadable() {
        if (!exists()) {
            return false;
        }
        try {
            content();
            return true;
        } catch (DataAccessException unreadable) {
            return false;
        }
    }

    /** What each string must hold to have these values. */
    List<byte @Nullable []> with(@Nullable Object[] values) {
        return format.write(address, strings, values);
    }

    /** Tells whether writing these values would leave each string that exists as it is. A format may round them. */
    boolean isUnchangedBy(@Nullable Object[] values) {
        try {
            List<byte @Nullable []> written = with(values);
            return IntStream.range(0, strings.size())
                    .allMatch(i -> !strings.get(i).exists()
                            || Arrays.equals(strings.get(i).value(), written.get(i)));
        } catch (DataAccessException refused) {
            return false;
        }
    }

    /** The first key that exists, by which a job reports the entity. */
    byte[] key() {
        return present().findFirst().orElseThrow().key();
    }

    byte[] digest() {
        return digestOf(
                strings.stream().<byte @Nullable []>map(StoredString::value).toList());
    }

    /** The mark of a hash that is a copy of strings with these values. It is part of the stored format. */
    static byte[] digestOf(List<byte @Nullable []> values) {
        MessageDigest digest = Digests.of("SHA-256");
        for (int i = 0; i < values.size(); i++) {
            byte[] value = values.get(i);
            if (value != null) {
                digest.update(ByteBuffer.allocate(2 * Integer.BYTES)
                        .putInt(i)
                        .putInt(value.length)
                        .flip());
                digest.update(value);
            }
        }
        return Base64.getUrlEncoder().encode(Arrays.copyOf(digest.digest(), DIGEST_BYTES));
    }
}
