package dev.flathash.internal.cache;

import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.store.HashStore;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** Calls the application's loaders, on the thread that it is called on. */
final class Loader<K, T> {

    private final CachedType<T> cached;
    private final EntityModel<T> model;
    private final Function<? super K, Optional<T>> single;
    private final @Nullable Function<List<K>, ? extends Iterable<T>> batch;

    Loader(CachedType<T> cached, Function<? super K, Optional<T>> single, CacheOptions<K, T> options) {
        this.cached = cached;
        this.model = cached.type().model();
        this.single = single;
        this.batch = options.batchLoader;
    }

    /** How many ids one call of a loader serves, and so how many leases are to run at once. */
    int batchSize() {
        return batch == null ? 1 : HashStore.BATCH;
    }

    /** Returns a row for each id, in order. It is a copy, which has what a hit has and belongs to no session. */
    List<Optional<T>> load(List<Lookup<K, T>> lookups) {
        if (batch != null && lookups.size() > 1) {
            Map<ByteBuffer, T> rows = loadTogether(batch, lookups);
            List<Optional<T>> matched = lookups.stream()
                    .map(lookup -> Optional.ofNullable(rows.remove(ByteBuffer.wrap(lookup.address.encodedId()))))
                    .toList();
            // A row matches no id if the database compares ids loosely, say ignoring case. Only the database can tell
            // which id found it.
            return IntStream.range(0, lookups.size())
                    .mapToObj(i ->
                            rows.isEmpty() || matched.get(i).isPresent() ? matched.get(i) : loadOne(lookups.get(i)))
                    .toList();
        }
        return lookups.stream().map(this::loadOne).toList();
    }

    /** The id of an entity as it ends a key, or nothing if it has none. */
    ByteBuffer idOf(T entity) {
        byte[] id =
                model.id().encode(model.instances().valuesOf(entity)[model.id().index()]);
        return ByteBuffer.wrap(id == null ? new byte[0] : id);
    }

    private Optional<T> loadOne(Lookup<K, T> lookup) {
        return loadOne(lookup.id, lookup.address.key());
    }

    /** Loads one row. The key serves only messages. */
    Optional<T> loadOne(K id, byte[] key) {
        return counted(() -> {
            Optional<T> row = single.apply(id);
            Assert.state(
                    Objects.nonNull(row),
                    () -> "The loader of %s returned null. Return Optional.empty() for a row that does not exist."
                            .formatted(model.type().getSimpleName()));
            return row.map(found -> copy(found, key));
        });
    }

    private Map<ByteBuffer, T> loadTogether(
            Function<List<K>, ? extends Iterable<T>> loader, List<Lookup<K, T>> lookups) {
        return counted(() -> {
            Iterable<T> rows =
                    loader.apply(lookups.stream().map(lookup -> lookup.id).toList());
            Assert.state(
                    rows != null, () -> "The batch loader of " + model.type().getSimpleName() + " returned null");
            Map<ByteBuffer, T> byId = new HashMap<>();
            for (T row : rows) {
                // Hibernate's multiple load, for one, has a null for each row that is missing.
                if (row != null) {
                    byId.put(idOf(row), copy(row, lookups.get(0).address.key()));
                }
            }
            return byId;
        });
    }

    private T copy(T row, byte[] key) {
        return model.instances().create(model.instances().valuesOf(row), key);
    }

    private <R> R counted(Supplier<R> load) {
        boolean succeeded = false;
        try {
            R result = cached.type().scope().observer().observe("cacheLoad", load);
            succeeded = true;
            return result;
        } finally {
            cached.context().events().cacheLoaded(model.keyspace(), succeeded);
        }
    }
}
