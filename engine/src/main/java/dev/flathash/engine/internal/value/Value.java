package dev.flathash.engine.internal.value;

import dev.flathash.engine.internal.table.Entry;
import dev.flathash.engine.internal.text.CommandBuffer;
import java.util.function.Consumer;

/**
 * What a key holds, open for one transaction. Edits are tentative until {@link #commit}.
 *
 * <p>Between transactions the keyspace keeps only the <em>stored form</em>, which is opaque to other packages. That of
 * a small hash is a bare byte array, so the commonest key saves the 16 bytes of a wrapper. An array can implement no
 * interface, so the stored form is an {@code Object}, and only the two static methods here look into it.
 */
public sealed interface Value permits StringValue, Hash, SortedSetValue {

    /** Opens what {@link #commit} returned. */
    static Value open(Object stored) {
        if (stored instanceof StringValue string) {
            return string;
        }
        if (stored instanceof SortedSetValue.State set) {
            return new SortedSetValue(set);
        }
        return new Hash(stored instanceof byte[] packed ? new Listpack(packed) : (Hashtable) stored);
    }

    /** No element of a stored form expires before this time. It takes no heap. */
    static long earliestDeadline(Object stored) {
        if (stored instanceof byte[] packed) {
            return Listpack.earliestDeadline(packed);
        }
        return stored instanceof Hashtable table ? table.earliestDeadline() : Entry.NEVER;
    }

    /** The name that {@code TYPE} gives. */
    String type();

    /** The name that {@code OBJECT ENCODING} gives for the value under this key. */
    String encoding(byte[] key);

    /** Whether this is a collection without elements, which no key holds. */
    boolean isEmpty();

    /** Heap bytes, once committed. */
    long footprint();

    /** An equal value that later edits of this one do not reach. */
    Value copy();

    boolean isEdited();

    /** Removes expired elements and tells their names. It may stop after {@code limit}, and cannot be rolled back. */
    default void removeExpired(long now, int limit, Consumer<byte[]> names) {}

    /** Takes the heap that {@link #commit} needs, so that it cannot fail. No edit may follow. */
    default void prepare() {}

    /** Makes the edits final, and returns the stored form. */
    Object commit();

    /** Takes back whatever the edits did to the stored form. */
    void rollBack();

    /**
     * Writes the commands that replace whatever the key holds with this value.
     *
     * @param drain runs between commands, and may empty the buffer
     */
    void writeState(byte[] key, CommandBuffer out, Runnable drain);

    /** Writes the commands that repeat the edits, or nothing if it returns that the whole state must be written. */
    boolean writeEdits(byte[] key, CommandBuffer out);
}
