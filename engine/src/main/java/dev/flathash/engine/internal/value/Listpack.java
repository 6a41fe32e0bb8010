package dev.flathash.engine.internal.value;

import dev.flathash.engine.internal.table.Entry;
import dev.flathash.engine.internal.table.HeapLayout;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The compact encoding: all fields in one byte array, in insertion order. As in Redis, fields with a deadline come
 * first, the earliest leading, and a field that loses its deadline goes to the end.
 *
 * <pre>
 * array  = int (count &lt;&lt; 1 | timed), field...
 * field  = string name, string value, long deadline if timed
 * string = length in base 128 with the low digits first, bytes
 * </pre>
 *
 * The keyspace keeps the bare array. This object lives for one transaction and edits a private copy.
 */
final class Listpack implements Encoding {

    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int HEADER = Integer.BYTES;
    private static final int ABSENT = -1;
    private static final int ROOM_TO_GROW = 64;
    private static final int MAX_RESERVED = 64 << 10;
    private static final byte[] EMPTY = new byte[HEADER];

    private final byte[] stored;
    private byte[] data;
    private byte @Nullable [] prepared;
    private int end;
    private int count;
    private boolean timed;

    /** Where the next search starts. Callers tend to name the same field again, or the one that is stored next. */
    private int resume = HEADER;

    Listpack() {
        this(EMPTY);
    }

    Listpack(byte[] stored) {
        int header = (int) INTS.get(stored, 0);
        this.stored = stored;
        this.data = stored;
        this.end = stored.length;
        this.count = header >>> 1;
        this.timed = (header & 1) != 0;
    }

    /** The earliest deadline in a stored array, which is never empty. It takes no heap. */
    static long earliestDeadline(byte[] stored) {
        boolean timed = (stored[0] & 1) != 0;
        if (!timed) {
            return Entry.NEVER;
        }
        int value = HEADER + space(lengthAt(stored, HEADER));
        return (long) LONGS.get(stored, value + space(lengthAt(stored, value)));
    }

    /** Gives a new listpack exactly the room for its first fields, so that it is neither grown nor trimmed. */
    void reserve(byte[][] words, int from) {
        if (data == EMPTY) {
            int bytes = HEADER;
            for (int i = from; i < words.length && bytes < MAX_RESERVED; i++) {
                bytes += space(words[i].length);
            }
            data = new byte[Math.min(bytes, MAX_RESERVED)];
        }
    }

    @Override
    public String name() {
        return timed ? "listpackex" : "listpack";
    }

    @Override
    public int size() {
        return count;
    }

    @Override
    public byte @Nullable [] get(byte[] name) {
        int field = find(name);
        return field == ABSENT ? null : read(skip(field));
    }

    @Override
    public int length(byte[] name) {
        int field = find(name);
        return field == ABSENT ? ABSENT : lengthAt(skip(field));
    }

    @Override
    public long deadline(byte[] name) {
        return deadlineOf(find(name));
    }

    @Override
    public boolean put(byte[] name, byte[] value, boolean keepDeadline) {
        int field = find(name);
        boolean added = field == ABSENT;
        int valueEnd;
        if (added) {
            int at = end;
            splice(at, 0, space(name.length) + space(value.length) + (timed ? Long.BYTES : 0));
            valueEnd = write(write(at, name), value);
            count++;
        } else {
            int at = skip(field);
            splice(at, skip(at) - at, space(value.length));
            valueEnd = write(at, value);
        }
        resume = timed ? valueEnd + Long.BYTES : valueEnd;
        if (timed && added) {
            LONGS.set(data, valueEnd, Entry.NEVER);
        } else if (!keepDeadline && deadlineOf(field) != Entry.NEVER) {
            expireAt(name, Entry.NEVER);
        }
        return added;
    }

    @Override
    public boolean remove(byte[] name) {
        int field = find(name);
        if (field == ABSENT) {
            return false;
        }
        splice(field, after(field) - field, 0);
        resume = field;
        count--;
        return true;
    }

    @Override
    public void expireAt(byte[] name, long deadline) {
        makeTimed();
        int from = find(name);
        byte[] field = Arrays.copyOfRange(data, from, after(from));
        LONGS.set(field, field.length - Long.BYTES, deadline);
        splice(from, field.length, 0);
        int to = deadline == Entry.NEVER ? end : HEADER;
        while (to < end && deadlineOf(to) < deadline) {
            to = after(to);
        }
        splice(to, 0, field.length);
        System.arraycopy(field, 0, data, to, field.length);
        resume = to + field.length;
    }

    /** Gives every field room for a deadline. There is no way back. */
    void makeTimed() {
        if (timed) {
            return;
        }
        byte[] wider = new byte[end + count * Long.BYTES];
        int to = HEADER;
        for (int field = HEADER; field < end; field = after(field)) {
            int length = after(field) - field;
            System.arraycopy(data, field, wider, to, length);
            LONGS.set(wider, to + length, Entry.NEVER);
            to += length + Long.BYTES;
        }
        data = wider;
        end = to;
        resume = HEADER;
        timed = true;
    }

    @Override
    public long scan(long cursor, long wanted, Consumer<Field> visitor) {
        for (int field = HEADER; field < end; field = after(field)) {
            visitor.accept(fieldAt(field));
        }
        return 0;
    }

    @Override
    public Supplier<Field> sampler() {
        List<Field> fields = fields();
        return () -> fields.get(ThreadLocalRandom.current().nextInt(fields.size()));
    }

    @Override
    public void removeExpired(long now, int limit, Consumer<byte[]> names) {
        int alive = HEADER;
        for (; alive < end && deadlineOf(alive) <= now; alive = after(alive)) {
            names.accept(read(alive));
            count--;
        }
        splice(HEADER, alive - HEADER, 0);
        resume = HEADER;
    }

    @Override
    public long footprint() {
        return HeapLayout.arrayFootprint(end);
    }

    @Override
    public Encoding copy() {
        return new Listpack(pack(new byte[end]));
    }

    /** Walks both versions in step. A field that moved counts as removed and written, which keeps the order. */
    @Override
    public @Nullable Delta delta() {
        Listpack old = new Listpack(stored);
        Delta delta = new Delta(new ArrayList<>(), new ArrayList<>(count));
        int field = HEADER;
        for (int was = HEADER; was < old.end; was = old.after(was)) {
            if (field == end || !isSame(field, old, was)) {
                delta.removed().add(old.read(was));
                continue;
            }
            if (deadlineOf(field) != old.deadlineOf(was) || !isSame(skip(field), old, old.skip(was))) {
                delta.written().add(fieldAt(field));
            }
            field = after(field);
        }
        // A replay still has the fields that expired here. Writing the whole hash keeps them from piling up there.
        if (field == HEADER || (timed && field < end)) {
            return null;
        }
        for (; field < end; field = after(field)) {
            delta.written().add(fieldAt(field));
        }
        return delta;
    }

    /** Reuses the stored array when the length is the same, so a steady update leaves no old garbage. */
    @Override
    public void prepare() {
        if (prepared == null) {
            boolean reusesStored = data == stored || (end == stored.length && count > 0);
            prepared = reusesStored ? stored : data.length == end ? data : new byte[end];
        }
    }

    @Override
    public Object commit() {
        prepare();
        return data == stored ? stored : pack(Objects.requireNonNull(prepared));
    }

    @Override
    public void rollBack() {}

    private byte[] pack(byte[] target) {
        System.arraycopy(data, HEADER, target, HEADER, end - HEADER);
        INTS.set(target, 0, count << 1 | (timed ? 1 : 0));
        return target;
    }

    private int find(byte[] name) {
        int field = resume;
        for (int remaining = count; remaining > 0; remaining--) {
            if (field == end) {
                field = HEADER;
            }
            int length = lengthAt(field);
            int value = field + space(length);
            int next = skip(value) + (timed ? Long.BYTES : 0);
            if (length == name.length && holds(value - length, name)) {
                resume = field;
                return field;
            }
            field = next;
        }
        return ABSENT;
    }

    private Field fieldAt(int field) {
        return new Field(read(field), read(skip(field)), deadlineOf(field));
    }

    private boolean isSame(int string, Listpack other, int otherString) {
        return Arrays.equals(data, string, skip(string), other.data, otherString, other.skip(otherString));
    }

    private boolean holds(int at, byte[] name) {
        return Arrays.equals(data, at, at + name.length, name, 0, name.length);
    }

    /** Turns {@code removed} bytes at a position into room for {@code inserted} bytes, in the private copy. */
    private void splice(int at, int removed, int inserted) {
        int newEnd = end - removed + inserted;
        if (data == stored) {
            data = Arrays.copyOf(data, Math.max(end, newEnd) + ROOM_TO_GROW);
        } else if (newEnd > data.length) {
            data = Arrays.copyOf(data, newEnd + newEnd / 2);
        }
        if (removed != inserted) {
            System.arraycopy(data, at + removed, data, at + inserted, end - at - removed);
        }
        end = newEnd;
    }

    private long deadlineOf(int field) {
        return timed ? (long) LONGS.get(data, skip(skip(field))) : Entry.NEVER;
    }

    private int after(int field) {
        return skip(skip(field)) + (timed ? Long.BYTES : 0);
    }

    private int skip(int string) {
        return string + space(lengthAt(string));
    }

    private byte[] read(int string) {
        int length = lengthAt(string);
        int stop = string + space(length);
        return Arrays.copyOfRange(data, stop - length, stop);
    }

    private int lengthAt(int string) {
        return lengthAt(data, string);
    }

    private static int lengthAt(byte[] array, int string) {
        int digit = array[string];
        return digit >= 0 ? digit : (digit & 0x7f) | lengthAt(array, string + 1) << 7;
    }

    private int write(int string, byte[] bytes) {
        int at = string;
        int rest = bytes.length;
        for (; rest > 0x7f; rest >>>= 7) {
            data[at++] = (byte) (rest | 0x80);
        }
        data[at++] = (byte) rest;
        System.arraycopy(bytes, 0, data, at, bytes.length);
        return at + bytes.length;
    }

    private static int space(int length) {
        return length + (length <= 0x7f ? 1 : (Integer.SIZE + 6 - Integer.numberOfLeadingZeros(length)) / 7);
    }
}
