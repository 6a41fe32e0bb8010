package dev.flathash.internal.inspect;

import dev.flathash.inspect.Cause;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The measures of one hash, which a {@link HashMeasurer} fills in. It lives for one batch. */
final class MeasuredHash {

    static final String LISTPACK = "listpack";
    static final String HASHTABLE = "hashtable";

    private static final String UNKNOWN = "unknown";

    private static final Set<String> COMPACT = Set.of(LISTPACK, "listpackex", "template-listpack");

    static final int BIG_FIELDS = 5_000;
    static final long BIG_BYTES = 10L * 1024 * 1024;

    /** What a key costs beside its name and its data, roughly, and what a listpack adds to each string. */
    private static final long KEY_OVERHEAD = 32;

    private static final int ENTRY_OVERHEAD = 2;

    private static final int NAME_BYTES_KEPT = 128;

    /** A value in a key of its own needs that key, a place in the server's table and a marker in the hash. */
    private static final long MOVED_VALUE_OVERHEAD = 80;

    final byte[] key;
    final ServerThresholds thresholds;

    /** Null if the server would not tell. */
    private final @Nullable String reportedEncoding;

    long fieldCount;
    boolean expires;
    boolean fieldTtl;

    /** Null if the server would not tell. */
    @Nullable
    Long memory;

    /** Null if the hash was not read. */
    @Nullable
    List<Field> fields;

    /** Its names and values, alternating. Null unless it was small enough to be fetched. */
    @Nullable
    List<byte[]> items;

    MeasuredHash(byte[] key, @Nullable String encoding, ServerThresholds thresholds) {
        this.key = key;
        this.reportedEncoding = "ziplist".equals(encoding) ? LISTPACK : encoding;
        this.thresholds = thresholds;
    }

    boolean isEncodingInferred() {
        return reportedEncoding == null;
    }

    /** What the server said, or else what it would choose for a new hash with these measures. */
    String encoding() {
        if (reportedEncoding != null) {
            return reportedEncoding;
        }
        if (fieldCount > thresholds.entries() || !longValues().isEmpty() || hasLongName() || fieldTtl) {
            return HASHTABLE;
        }
        return fields == null ? UNKNOWN : LISTPACK;
    }

    boolean isHashtable() {
        return encoding().equals(HASHTABLE);
    }

    boolean isCompact() {
        return COMPACT.contains(encoding());
    }

    /** Tells whether the server has named an encoding that is newer than FlatHash. */
    boolean hasNewEncoding() {
        return !isEncodingInferred() && !isCompact() && !isHashtable();
    }

    /** The most bytes that its names and values can have, for all that is known before they are read. */
    double mostBytes() {
        if (memory != null) {
            return memory;
        }
        return isCompact() ? 2.0 * fieldCount * thresholds.valueBytes() : Double.POSITIVE_INFINITY;
    }

    /** A name may be as large as a value, so only as much is kept as shows that it is too long. */
    Field field(byte[] name, long valueBytes) {
        boolean whole = name.length <= NAME_BYTES_KEPT || name.length <= thresholds.valueBytes();
        return new Field(
                whole ? name : Arrays.copyOf(name, (int) Math.max(NAME_BYTES_KEPT, thresholds.valueBytes() + 1)),
                valueBytes);
    }

    boolean isBig() {
        return fieldCount > BIG_FIELDS || bytes() > BIG_BYTES;
    }

    long bytes() {
        return memory != null ? memory : repairedBytes();
    }

    List<Field> knownFields() {
        return fields == null ? List.of() : fields;
    }

    List<Field> longValues() {
        return knownFields().stream()
                .filter(field -> field.valueBytes > thresholds.valueBytes())
                .toList();
    }

    List<Field> nearValues(Predicate<Field> mayGrow) {
        return knownFields().stream()
                .filter(mayGrow)
                .filter(field -> isNear(field.valueBytes, thresholds.valueBytes()))
                .toList();
    }

    boolean isNearThreshold(Predicate<Field> mayGrow) {
        return isNear(fieldCount, thresholds.entries())
                || knownFields().stream()
                        .filter(mayGrow)
                        .anyMatch(field ->
                                isNear(Math.max(field.name.length, field.valueBytes), thresholds.valueBytes()));
    }

    /** Why this hash is a hashtable. */
    Cause cause() {
        if (fieldCount > thresholds.entries()) {
            return Cause.TOO_MANY_FIELDS;
        }
        if (fields == null) {
            return Cause.UNKNOWN;
        }
        if (!longValues().isEmpty()) {
            return Cause.LONG_VALUE;
        }
        if (hasLongName()) {
            return Cause.LONG_NAME;
        }
        return fieldTtl ? Cause.FIELD_TTL : Cause.LEFT_OVER;
    }

    /** Tells whether this hashtable would be compact if it were written anew without its long values. */
    boolean isRepairable() {
        return fields != null && !hasLongName() && !fieldTtl;
    }

    /** Estimates the memory of a listpack with these fields, and of a key for each long value. */
    long repairedBytes() {
        long bytes = KEY_OVERHEAD + key.length;
        boolean hashtable = isHashtable();
        for (Field field : knownFields()) {
            bytes += field.valueBytes + field.name.length + 2L * ENTRY_OVERHEAD;
            if (hashtable && field.valueBytes > thresholds.valueBytes()) {
                bytes += MOVED_VALUE_OVERHEAD + key.length + field.name.length;
            }
        }
        return bytes;
    }

    private boolean hasLongName() {
        return knownFields().stream().anyMatch(field -> field.name.length > thresholds.valueBytes());
    }

    private static boolean isNear(long size, long threshold) {
        return size >= 0.8 * threshold;
    }

    record Field(byte[] name, long valueBytes) {}
}
