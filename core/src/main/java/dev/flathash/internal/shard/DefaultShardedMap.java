package dev.flathash.internal.shard;

import dev.flathash.Bounds;
import dev.flathash.Increment;
import dev.flathash.ShardedMap;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.counter.CounterIncrement;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.rules.SizeOptions;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.store.Batcher;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.WriteResult;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Codec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Gives {@link Shards} the types of their keys and values. */
public final class DefaultShardedMap<K, V> implements ShardedMap<K, V> {

    private final Codec keys;
    private final Codec values;
    private final HashStore store;
    private final KeyspaceContext scope;
    private final Layout layout;
    private final Shards shards;

    public DefaultShardedMap(
            String name,
            Class<K> keyType,
            Class<V> valueType,
            long expectedEntries,
            Consumer<Options> customizer,
            HashContext context) {
        MapOptions options = new MapOptions(context.rules());
        customizer.accept(options);
        this.keys = context.codecs().require(keyType, "the key of a map");
        this.values = context.codecs().require(valueType, "the value of a map");
        Layout.Plan plan = Layout.Plan.of(expectedEntries, options.limits().maxFields());
        this.store = context.store();
        this.scope = context.claim("map:" + Keyspaces.checkName(name), "a sharded map", options.limits(), false);
        this.layout = new Layout(store, context.clock(), scope.keyspace(), plan);
        this.shards = new Shards(store, scope.rules(), layout);
        layout.open();
    }

    /** The entries as bytes, for copying data whose types do not matter. */
    public Shards shards() {
        return shards;
    }

    public boolean isStoredAt(byte[] key) {
        return scope.keyspace().contains(key);
    }

    /** Throws unless an entry of another hash, copied as it is, would fit, be found and be read here. */
    public void requireAcceptable(byte[] key, Shards.Entry entry) {
        read(key, entry.field(), entry.value());
        shards.requireFit(key, entry);
    }

    @Override
    public Optional<V> get(K key) {
        byte[] field = field(key);
        return scope.observer()
                .observe("get", () -> value(field, shards.getAll(List.of(field)).get(0)), Outcome::found);
    }

    @Override
    public Map<K, V> getAll(Iterable<? extends K> wanted) {
        return scope.observer().observe("getAll", () -> {
            Map<K, V> found = new LinkedHashMap<>();
            Batches.<K>forEach(wanted, batch -> {
                List<byte[]> fields = batch.stream().map(this::field).toList();
                List<byte @Nullable []> stored = shards.getAll(fields);
                for (int i = 0; i < batch.size(); i++) {
                    K key = batch.get(i);
                    value(fields.get(i), stored.get(i)).ifPresent(value -> found.put(key, value));
                }
            });
            return Collections.unmodifiableMap(found);
        });
    }

    @Override
    public void put(K key, V value) {
        Shards.Entry entry = entry(key, value);
        scope.observer().observe("put", () -> shards.put(entry, true));
    }

    @Override
    public void putAll(Map<? extends K, ? extends V> entries) {
        List<Map.Entry<K, V>> given = new ArrayList<>(entries.size());
        entries.forEach((key, value) -> {
            // Encoded here only to refuse a bad entry before the first write.
            entry(key, value);
            given.add(Map.entry(key, value));
        });
        scope.observer().observe("putAll", () -> {
            Iterator<Shards.Entry> encoded =
                    Batches.map(given.iterator(), each -> entry(each.getKey(), each.getValue()));
            List<WriteResult<Boolean>> results = shards.putAll(given.size(), encoded, true);
            Batcher.requireWritten(
                    "entry",
                    results,
                    i -> results.get(i)
                            .about(given.get(i).getValue(), given.get(i).getKey()));
            return results;
        });
    }

    @Override
    public Increment increment(K key, long delta, Bounds bounds) {
        Assert.notNull(bounds, "Bounds must not be null");
        Bounds range = values.custom() ? null : MappedProperty.rangeOf(values.type());
        Assert.state(
                range != null,
                () -> ("A map of %s cannot be incremented: that is for Long, Integer, Short and Byte without a"
                                + " converter. To keep money exact, count minor units.")
                        .formatted(values.type().getSimpleName()));
        byte[] field = field(key);
        layout.check();
        StartRange allowed = StartRange.of(delta, bounds).and(StartRange.of(delta, range));
        return new CounterIncrement(scope, layout.keyOf(field), field, delta, allowed, Lifetime.NONE, false)
                .send(store);
    }

    @Override
    public boolean remove(K key) {
        byte[] field = field(key);
        return scope.observer().observe("remove", () -> shards.removeAll(List.of(field)) == 1, Outcome::found);
    }

    @Override
    public long removeAll(Iterable<? extends K> unwanted) {
        return scope.observer().observe("removeAll", () -> {
            AtomicLong removed = new AtomicLong();
            Batches.<K>forEach(
                    unwanted,
                    batch -> removed.addAndGet(
                            shards.removeAll(batch.stream().map(this::field).toList())));
            return removed.get();
        });
    }

    @Override
    public Stream<Map.Entry<K, V>> scan() {
        return shards.scan((shard, items) -> IntStream.range(0, items.size() / 2)
                .mapToObj(i -> read(shard, items.get(2 * i), items.get(2 * i + 1)))
                .flatMap(Optional::stream));
    }

    @SuppressWarnings("unchecked") // The codecs are those of K and V.
    private Optional<Map.Entry<K, V>> read(byte[] shard, byte[] field, byte[] stored) {
        return Optional.ofNullable((V) values.decode(stored, shard, field, store.redactor()))
                .map(value -> Map.entry((K) keys.decodeName(field, shard, store.redactor()), value));
    }

    @SuppressWarnings("unchecked") // The codec is that of V.
    private Optional<V> value(byte[] field, byte @Nullable [] stored) {
        return stored == null
                ? Optional.empty()
                : Optional.ofNullable((V) values.decode(stored, layout.keyOf(field), field, store.redactor()));
    }

    private byte[] field(K key) {
        Assert.isInstanceOf(keys.type(), key, "The key of a map is null or has the wrong type");
        return keys.encode(key);
    }

    private Shards.Entry entry(K key, V value) {
        Assert.isInstanceOf(values.type(), value, "The value of a map is null or has the wrong type");
        return new Shards.Entry(field(key), values.encode(value));
    }

    private static final class MapOptions extends SizeOptions<Options> implements Options {

        MapOptions(RuleSettings defaults) {
            super(defaults);
        }
    }
}
