package dev.flathash.internal.shard;

import dev.flathash.internal.rules.FieldLimit;
import dev.flathash.internal.rules.SizeRules;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batch;
import dev.flathash.internal.store.Batcher;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of a sharded map as bytes, under the size rules. A batch may have any length. */
public final class Shards {

    private static final Script PUT = Bundle.script("map-put");
    private static final Script REMOVE = Bundle.script("map-remove");

    /** About as many entries as one round trip of a batch has. */
    private static final int SHARDS_PER_PAGE = 16;

    private static final Batcher<Entry> BATCHER = new Batcher<>(HashStore.BATCH, Entry::bytes, Entry::field);
    private static final Batcher<Entry> ONE_BY_ONE = new Batcher<>(1, Entry::bytes, Entry::field);

    private final HashStore store;
    private final SizeRules rules;
    private final Layout layout;

    Shards(HashStore store, SizeRules rules, Layout layout) {
        this.store = store;
        this.rules = rules;
        this.layout = layout;
    }

    /** Reads a value for each field, in order, with null for each that is absent. */
    public List<byte @Nullable []> getAll(List<byte[]> fields) {
        layout.check();
        List<byte @Nullable []> values = new ArrayList<>(fields.size());
        Batches.<byte[]>forEach(fields, batch -> {
            List<byte[]> keys = batch.stream().map(layout::keyOf).toList();
            store.fieldOfEach(keys, batch).forEach(reply -> values.add(reply.bytesAt(0)));
        });
        return values;
    }

    /** Writes each entry whose field is absent, and tells for each, in order, whether it was. */
    public List<WriteResult<Boolean>> putAllIfAbsent(List<Entry> entries) {
        return putAll(entries.size(), entries.iterator(), false);
    }

    List<WriteResult<Boolean>> putAll(int count, Iterator<Entry> entries, boolean overwrite) {
        layout.check();
        Batch<Entry, Boolean> batch = new Batch<>(count, BATCHER.groups(entries));
        while (batch.next()) {
            putGroup(batch.group(), overwrite).forEach(batch::add);
        }
        return batch.results();
    }

    /** Entries within the limits share a round trip. The rare others, and those that found no room, go one by one. */
    private List<WriteResult<Boolean>> putGroup(List<Entry> entries, boolean overwrite) {
        List<Entry> fitting = entries.stream().filter(this::fits).toList();
        List<Reply> replies = store.runAll(fitting.stream()
                .map(entry -> call(layout.keyOf(entry.field()), entry, overwrite, rules.maxFields()))
                .toList());
        IdentityHashMap<Entry, WriteResult<Boolean>> results = new IdentityHashMap<>();
        for (int i = 0; i < fitting.size(); i++) {
            Reply reply = replies.get(i);
            WriteResult<ScriptResult> first = WriteResult.attempt(() -> ScriptResult.of(reply));
            if (first.failure() != null || first.orThrow().is(Tag.OK) || !rules.warns()) {
                Entry entry = fitting.get(i);
                results.put(entry, first.map(result -> isWritten(entry, result)));
            }
        }
        Batch<Entry, Boolean> alone = ONE_BY_ONE.start(
                entries.stream().filter(entry -> !results.containsKey(entry)).toList());
        while (alone.next()) {
            alone.add(WriteResult.attempt(() -> put(alone.group().get(0), overwrite)));
        }
        Iterator<WriteResult<Boolean>> others = alone.results().iterator();
        return entries.stream()
                .map(entry -> results.containsKey(entry) ? results.get(entry) : others.next())
                .toList();
    }

    private boolean isWritten(Entry entry, ScriptResult result) {
        if (result.is(Tag.FIELDS)) {
            rules.requireFieldsTolerated(
                    layout.keyOf(entry.field()), result.detail(0).number());
        }
        return result.detail(0).number() == 1;
    }

    /**
     * Returns false if the field exists and was not to be overwritten. It takes one round trip, and one more for each
     * limit that it passes: on the value, on the name, and on the fields. The {@link Layout} adds one a minute.
     */
    boolean put(Entry entry, boolean overwrite) {
        layout.check();
        byte[] field = entry.field();
        byte[] key = layout.keyOf(field);
        if (entry.value().length > rules.maxValueBytes()) {
            byte[] stored = store.fields(key, field).bytesAt(0);
            if (stored != null && !overwrite) {
                return false;
            }
            if (stored == null || stored.length < entry.value().length) {
                rules.valueTooLong(key, field, entry.value().length);
            }
        }
        FieldLimit limit = new FieldLimit(rules, key, field);
        ScriptResult result;
        do {
            result = ScriptResult.of(store.run(call(key, entry, overwrite, limit.maxFields())));
        } while (limit.needsRetry(result));
        return isWritten(entry, result);
    }

    /** Returns how many of the fields existed. */
    long removeAll(List<byte[]> fields) {
        layout.check();
        List<ScriptCall> calls = fields.stream()
                .map(field -> REMOVE.call(layout.keyOf(field)).with(field))
                .toList();
        return store.runAll(calls).stream().mapToLong(Reply::number).sum();
    }

    /** Streams what {@code read} makes of each shard's key and its alternating fields and values. */
    <E> Stream<E> scan(BiFunction<byte[], List<byte[]>, Stream<E>> read) {
        int shardsPerPage = Math.min(SHARDS_PER_PAGE, Batches.sizeFor(2L * rules.maxFields() * rules.maxValueBytes()));
        Iterator<Integer> starts = IntStream.iterate(
                        0, start -> start < layout.shards(), start -> start + shardsPerPage)
                .iterator();
        return Batches.stream(starts, start -> {
            layout.check();
            List<byte[]> keys = IntStream.range(start, Math.min(start + shardsPerPage, layout.shards()))
                    .mapToObj(layout::keyOfShard)
                    .toList();
            List<E> page = new ArrayList<>();
            store.scanEach(keys, (key, items) -> read.apply(key, items).forEach(page::add));
            return page;
        });
    }

    void requireFit(byte[] key, Entry entry) {
        int bytes = Math.max(entry.field().length, entry.value().length);
        if (rules.refuses(bytes)) {
            throw rules.valueViolation(key, entry.field(), bytes);
        }
    }

    private boolean fits(Entry entry) {
        return Math.max(entry.field().length, entry.value().length) <= rules.maxValueBytes();
    }

    private static ScriptCall call(byte[] key, Entry entry, boolean overwrite, int maxFields) {
        return PUT.call(key)
                .with(maxFields)
                .with(entry.field())
                .with(entry.value())
                .with(overwrite ? 1 : 0);
    }

    /** A map's key and value, as they are stored. */
    public record Entry(byte[] field, byte[] value) {

        long bytes() {
            return (long) field.length + value.length;
        }
    }
}
