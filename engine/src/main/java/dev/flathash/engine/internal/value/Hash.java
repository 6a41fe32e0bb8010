package dev.flathash.engine.internal.value;

import dev.flathash.engine.internal.table.Entry;
import dev.flathash.engine.internal.text.CommandBuffer;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A hash in any encoding, open for one transaction. It starts as a listpack and becomes a hashtable, for good, at the
 * write that crosses a threshold.
 */
public final class Hash implements Value {

    /** A listpack is copied for each edit, so whatever the thresholds say, it does not grow far beyond this. */
    private static final int MAX_LISTPACK_BYTES = 64 << 20;

    private Encoding encoding;
    private boolean edited;

    Hash(Encoding encoding) {
        this.encoding = encoding;
    }

    public static Hash empty() {
        return new Hash(new Listpack());
    }

    public int size() {
        return encoding.size();
    }

    public byte @Nullable [] get(byte[] name) {
        return encoding.get(name);
    }

    public boolean contains(byte[] name) {
        return encoding.length(name) >= 0;
    }

    /** The length of the field's value, or 0 if there is no such field. */
    public int length(byte[] name) {
        return Math.max(0, encoding.length(name));
    }

    /** The deadline of a field that exists. */
    public long deadline(byte[] name) {
        return encoding.deadline(name);
    }

    /**
     * Prepares for the names and values from {@code words[from]} on. It converts at once if they are too many or too
     * long for a listpack.
     */
    public void expect(byte[][] words, int from, Thresholds thresholds) {
        boolean fits = (words.length - from) / 2 <= thresholds.entries();
        for (int i = from; i < words.length; i++) {
            fits &= words[i].length <= thresholds.valueBytes();
        }
        if (!fits) {
            convert();
        } else if (encoding instanceof Listpack listpack) {
            listpack.reserve(words, from);
        }
    }

    /** Returns whether the field is new. */
    public boolean put(byte[] name, byte[] value, boolean keepDeadline, Thresholds thresholds) {
        if (Math.max(name.length, value.length) > thresholds.valueBytes()
                || encoding.footprint() + name.length + value.length > MAX_LISTPACK_BYTES) {
            convert();
        }
        edited = true;
        boolean added = encoding.put(name, value, keepDeadline);
        if (encoding.size() > thresholds.entries()) {
            convert();
        }
        return added;
    }

    public boolean remove(byte[] name) {
        boolean removed = encoding.remove(name);
        edited |= removed;
        return removed;
    }

    /** Turns a {@code listpack} into a {@code listpackex}, as Redis does even if no field then gets a TTL. */
    public void allowDeadlines() {
        if (encoding instanceof Listpack listpack) {
            listpack.makeTimed();
            edited = true;
        }
    }

    /** Sets the deadline of a field that exists. */
    public void expireAt(byte[] name, long deadline) {
        edited = true;
        encoding.expireAt(name, deadline);
    }

    /** Visits about {@code count} fields, or all of a listpack, and returns the next cursor, or 0 at the end. */
    public long scan(long cursor, long count, Consumer<Field> visitor) {
        return encoding.scan(cursor, count, visitor);
    }

    public List<Field> fields() {
        return encoding.fields();
    }

    /** A source of randomly chosen fields, valid until the next edit. */
    public Supplier<Field> sampler() {
        return encoding.sampler();
    }

    @Override
    public void removeExpired(long now, int limit, Consumer<byte[]> names) {
        encoding.removeExpired(now, limit, names);
    }

    @Override
    public String type() {
        return "hash";
    }

    @Override
    public String encoding(byte[] key) {
        return encoding.name();
    }

    @Override
    public boolean isEmpty() {
        return size() == 0;
    }

    @Override
    public long footprint() {
        return encoding.footprint();
    }

    @Override
    public Value copy() {
        return new Hash(encoding.copy());
    }

    @Override
    public boolean isEdited() {
        return edited;
    }

    @Override
    public void prepare() {
        encoding.prepare();
    }

    @Override
    public Object commit() {
        return encoding.commit();
    }

    @Override
    public void rollBack() {
        encoding.rollBack();
    }

    /** A listpack comes in one step of the scan, and so in one command, which keeps the order of its fields. */
    @Override
    public void writeState(byte[] key, CommandBuffer out, Runnable drain) {
        out.command("DEL", 1).word(key);
        CommandBatch<Field> batch = new CommandBatch<>(fields -> writeFields(key, fields, out), drain);
        Consumer<Field> collector = field -> batch.add(field, (long) field.name().length + field.value().length);
        long cursor = 0;
        do {
            cursor = scan(cursor, 1, collector);
            batch.writeIfFull();
        } while (cursor != 0);
        batch.write();
    }

    @Override
    public boolean writeEdits(byte[] key, CommandBuffer out) {
        Delta delta = encoding.delta();
        if (delta == null) {
            return false;
        }
        if (!delta.removed().isEmpty()) {
            out.command("HDEL", 1 + delta.removed().size()).word(key);
            delta.removed().forEach(out::word);
        }
        if (!delta.written().isEmpty()) {
            writeFields(key, delta.written(), out);
        }
        return true;
    }

    private static void writeFields(byte[] key, List<Field> fields, CommandBuffer out) {
        out.command("HSET", 1 + 2 * fields.size()).word(key);
        for (Field field : fields) {
            out.word(field.name()).word(field.value());
        }
        // Backwards, because a field goes in front of those that have the same deadline.
        for (int i = fields.size() - 1; i >= 0; i--) {
            Field field = fields.get(i);
            if (field.deadline() != Entry.NEVER) {
                out.command("HPEXPIREAT", 5).word(key).word(field.deadline());
                out.word("FIELDS").word(1).word(field.name());
            }
        }
    }

    private void convert() {
        if (encoding instanceof Listpack) {
            encoding = new Hashtable(encoding);
            edited = true;
        }
    }
}
