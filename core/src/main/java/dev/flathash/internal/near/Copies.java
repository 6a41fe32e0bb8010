package dev.flathash.internal.near;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.Tracker;
import dev.flathash.internal.telemetry.CacheStatistics;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The near cache of one keyspace, and the only class that needs Caffeine.
 *
 * <p>A key may be invalidated after it was read and before the reply is cached. So a load puts a placeholder before it
 * reads, an invalidation removes the placeholder, and the reply is cached only if the placeholder is still there.
 * Concurrent loads of a key share one placeholder: if each replaced the last, a hot key would never be cached.
 */
final class Copies extends CacheStatistics {

    /** A copy counts as one entry for each 8 KB, which is what a hash holds at the default limits. */
    private static final int BYTES_PER_ENTRY = 8 * 1024;

    private static final int HITS_PER_SAMPLE = 16;

    private final Keyspace keyspace;
    private final HashStore store;
    private final Tracker tracker;
    private final Cache<String, Copy> copies;

    /** The copies of an immutable type again. Building a key and finding it takes two to three times as long. */
    private final Map<Object, Copy> byId = new ConcurrentHashMap<>();

    private final Map<String, Object> placeholders = new ConcurrentHashMap<>();
    private volatile boolean hasEvicted;

    Copies(Keyspace keyspace, int maxEntries, HashStore store, Tracker tracker) {
        this.store = store;
        this.keyspace = keyspace;
        this.tracker = tracker;
        this.copies = Caffeine.newBuilder()
                // Evicts on the caller's thread, so that a busy pool cannot let the cache outgrow its limit.
                .executor(Runnable::run)
                .maximumWeight(maxEntries)
                .weigher((String key, Copy copy) -> weight(copy.result().details()))
                .evictionListener((@Nullable String key, @Nullable Copy copy, RemovalCause cause) -> {
                    removeById(copy);
                    evictions.increment();
                    hasEvicted = true;
                })
                .build();
    }

    /** Returns the copy of a key if it may be served, and counts the hit or miss. */
    @Nullable
    Copy get(byte[] key) {
        Copy copy = probe(key);
        if (copy == null) {
            misses.increment();
        }
        return copy;
    }

    /** As {@link #get}, but counts no miss, for a caller that will then ask again. */
    @Nullable
    Copy probe(byte[] key) {
        Copy copy = copies.getIfPresent(name(key));
        if (copy == null || !copy.isCurrent(Ticker.SYSTEM.nanoTime())) {
            return null;
        }
        hits.increment();
        return copy;
    }

    /**
     * Returns an immutable entity without building its key, and counts the hit. Null is no miss: the caller should look
     * it up by key.
     */
    @Nullable
    Object shared(Object id) {
        Copy copy = byId.get(id);
        Object entity = copy == null ? null : copy.shared();
        if (copy == null || entity == null || isSampled() || !copy.isCurrent(Ticker.SYSTEM.nanoTime())) {
            return null;
        }
        hits.increment();
        return entity;
    }

    /** Tells whether the store can track a read now. If not, a load would cache nothing. */
    boolean canTrack() {
        return tracker.isAvailable();
    }

    /** Runs a tracked read of each key, and caches each copy unless its key was invalidated meanwhile. */
    List<Copy> load(List<byte[]> keys, List<ScriptCall> calls, BiFunction<Tracker.Watched, Integer, Copy> interpret) {
        List<String> names = keys.stream().map(Copies::name).toList();
        List<Object> placed = names.stream()
                .map(name -> placeholders.computeIfAbsent(name, absent -> new Object()))
                .toList();
        try {
            List<Tracker.Watched> replies = store.readTracked(tracker, calls);
            List<Copy> read = IntStream.range(0, replies.size())
                    .mapToObj(i -> interpret.apply(replies.get(i), i))
                    .toList();
            for (int i = 0; i < read.size(); i++) {
                publish(names.get(i), placed.get(i), read.get(i));
            }
            return read;
        } finally {
            for (int i = 0; i < names.size(); i++) {
                placeholders.remove(names.get(i), placed.get(i));
            }
        }
    }

    /** Drops the copy of the entity that owns a hash or an overflow string. Keys of other keyspaces are ignored. */
    void invalidate(byte[] key) {
        if (keyspace.contains(key)) {
            drop(key);
        } else {
            byte[] owner = keyspace.ownerOfOverflow(key);
            if (owner != null) {
                drop(owner);
            }
        }
    }

    void clear() {
        placeholders.clear();
        copies.asMap().keySet().forEach(name -> replace(name, copy -> null));
    }

    void removeOutdated() {
        long now = Ticker.SYSTEM.nanoTime();
        copies.asMap().forEach((name, copy) -> {
            if (!copy.isCurrent(now)) {
                replace(name, held -> copy.equals(held) ? null : held);
            }
        });
    }

    @Override
    public long size() {
        return copies.estimatedSize();
    }

    /** Runs under the placeholder's lock, so a {@link #drop} either prevents the put or removes the new copy. */
    private void publish(String name, Object placeholder, Copy copy) {
        placeholders.computeIfPresent(name, (key, current) -> {
            if (!current.equals(placeholder)) {
                return current;
            }
            if (copy.isCurrent(Ticker.SYSTEM.nanoTime())) {
                replace(name, old -> copy);
                puts.increment();
            } else {
                replace(name, old -> null);
            }
            return null;
        });
    }

    private void drop(byte[] key) {
        String name = name(key);
        placeholders.remove(name);
        replace(name, old -> null);
    }

    /** Changes the cache and {@link #byId} under the key's lock. So once it returns, neither has the old copy. */
    private void replace(String name, UnaryOperator<@Nullable Copy> change) {
        copies.asMap().compute(name, (key, old) -> {
            Copy next = change.apply(old);
            removeById(old);
            if (next != null && next.id() != null) {
                byId.put(next.id(), next);
            }
            return next;
        });
    }

    private void removeById(@Nullable Copy copy) {
        if (copy != null && copy.id() != null) {
            byId.remove(copy.id(), copy);
        }
    }

    /**
     * Caffeine evicts by use, but takes longer to count a hit than the rest of the read does. So only a sample of the
     * hits goes through it, which tells it much the same. A cache that has never been full has no use for them.
     */
    private boolean isSampled() {
        return hasEvicted && ThreadLocalRandom.current().nextInt(HITS_PER_SAMPLE) == 0;
    }

    private static int weight(Reply values) {
        return (int) Math.max(1, (values.byteCount() + BYTES_PER_ENTRY - 1) / BYTES_PER_ENTRY);
    }

    /** One character for each byte. A string is comparable, so the map stays fast even if many hash codes collide. */
    private static String name(byte[] key) {
        return new String(key, ISO_8859_1);
    }
}
