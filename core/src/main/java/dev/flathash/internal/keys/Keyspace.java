package dev.flathash.internal.keys;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.text.Utf8;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The keys {@code <prefix><name>:<id>}, and what is stored under them.
 *
 * @param prefix the application's key prefix
 * @param name the name without that prefix: {@code user} or {@code limit:orders}
 * @param start what every key starts with: the prefix, the name and a colon. It must not be changed.
 */
public record Keyspace(String prefix, String name, byte[] start, Content content, Redactor redactor) {

    /** The most bytes in an id, owner or subject. */
    public static final int MAX_ID_BYTES = 1024;

    private static final String OVERFLOW = "overflow";
    private static final Pattern GLOB_CHARACTER = Pattern.compile("[\\\\*?\\[\\]]");

    /** Tells whether another program writes these keys, so that no rule of ours is known to hold for them. */
    public boolean isForeign() {
        return content.equals(Content.FOREIGN);
    }

    public byte[] key(byte[] id) {
        if (id.length > MAX_ID_BYTES) {
            throw new IllegalArgumentException(
                    "An id in keyspace '%s' has %d bytes, and %d are allowed".formatted(name, id.length, MAX_ID_BYTES));
        }
        if (isBlank(id)) {
            throw new IllegalArgumentException("An id in keyspace '%s' must not be blank".formatted(name));
        }
        byte[] key = Arrays.copyOf(start, start.length + id.length);
        System.arraycopy(id, 0, key, start.length, id.length);
        return key;
    }

    /**
     * Returns the id in a key that matches {@link #pattern()}, or null if {@link #key} could not have made that key.
     */
    public byte @Nullable [] id(byte[] key) {
        byte[] id = Arrays.copyOfRange(key, start.length, key.length);
        return allows(id) ? id : null;
    }

    /** Tells whether {@link #key} takes an id. Nothing is stored under any other. */
    public static boolean allows(byte[] id) {
        return id.length <= MAX_ID_BYTES && !isBlank(id);
    }

    /** Tells whether a key starts as these do. */
    public boolean contains(byte[] key) {
        return key.length >= start.length && Arrays.equals(key, 0, start.length, start, 0, start.length);
    }

    /** The {@code SCAN} pattern for these keys and no others. */
    public byte[] pattern() {
        return patternFor(Utf8.decode(start));
    }

    /** The {@code SCAN} pattern for the keys that start with a text. */
    public static byte[] patternFor(String start) {
        return Utf8.encode(GLOB_CHARACTER.matcher(start).replaceAll("\\\\$0") + "*");
    }

    /**
     * Returns {@code <prefix>{<key>}:<suffix>}, a key that shares its cluster slot with the given one. An id with a
     * closing brace cannot stand in braces, so its companion is named by {@link HashTags#beside}.
     *
     * @throws IllegalArgumentException if braces in the prefix prevent that; on every backend, so that data can move
     */
    public byte[] companion(byte[] key, byte[] suffix) {
        byte[] companion = Utf8.join(Utf8.encode(prefix + "{"), key, Utf8.encode("}:"), suffix);
        if (HashTags.hashed(key).equals(HashTags.hashed(companion))) {
            return companion;
        }
        // The length tells where the key ends, whatever the id and the suffix hold.
        return HashTags.beside(prefix, key, OVERFLOW, Utf8.encode(":" + Utf8.decode(suffix) + ":" + suffix.length));
    }

    /** Returns the key of this keyspace whose overflow string a key is, or null. It undoes {@link #companion}. */
    public byte @Nullable [] ownerOfOverflow(byte[] companion) {
        for (String field : content.overflowFields()) {
            String text = new String(companion, ISO_8859_1);
            String suffix = new String(Utf8.encode(field), ISO_8859_1);
            String plainEnd = "}:" + suffix;
            String taggedEnd = ":" + suffix + ":" + suffix.length();
            int from = Utf8.encode(prefix).length + 1;
            int to = -1;
            if (text.endsWith(plainEnd)) {
                to = text.length() - plainEnd.length();
            } else if (text.endsWith(taggedEnd)) {
                from = text.indexOf('}', from) + ("}" + OVERFLOW + ":").length();
                to = text.length() - taggedEnd.length();
            }
            if (from < to && contains(Arrays.copyOfRange(companion, from, to))) {
                return Arrays.copyOfRange(companion, from, to);
            }
        }
        return null;
    }

    private static boolean isBlank(byte[] id) {
        // Bytes are signed, so only an id that starts with a visible ASCII character is spared the decoding.
        return id.length == 0 || (id[0] <= ' ' && new String(id, UTF_8).isBlank());
    }

    /**
     * What a keyspace holds.
     *
     * @param owner who writes it, as messages name them: {@code entity com.example.User} or {@code counters}
     * @param expires whether every key should have a lifetime
     * @param overflowFields the fields whose long values belong in a {@linkplain #companion companion key}
     * @param declaredFields the field names that come from a class, and so hold nothing of a user's
     * @param schema null unless the hashes are entities
     */
    public record Content(
            String owner,
            int maxFields,
            int maxValueBytes,
            boolean expires,
            Set<String> overflowFields,
            Set<String> declaredFields,
            @Nullable Schema schema) {

        static final Content FOREIGN =
                new Content("another program", Integer.MAX_VALUE, Integer.MAX_VALUE, false, Set.of());

        /** Describes keys that are strings, and so have no fields. */
        public static Content ofStrings(String owner) {
            return new Content(owner, 0, 0, true, Set.of());
        }

        boolean hasHashes() {
            return maxFields > 0;
        }

        /** Describes hashes whose field names are data, as those of counters are. */
        public Content(String owner, int maxFields, int maxValueBytes, boolean expires, Set<String> overflowFields) {
            this(owner, maxFields, maxValueBytes, expires, overflowFields, Set.of(), null);
        }
    }
}
