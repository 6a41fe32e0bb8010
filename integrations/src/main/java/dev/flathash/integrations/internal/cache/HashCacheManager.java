package dev.flathash.integrations.internal.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flathash.Hashes;
import dev.flathash.integrations.internal.cache.StoredCache.Shared;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.Resettable;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.lock.Holds;
import dev.flathash.internal.lock.LeasedLocks;
import dev.flathash.internal.lock.Renewals;
import dev.flathash.internal.near.NearStrings;
import dev.flathash.internal.schedule.Daemons;
import java.net.URLEncoder;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.data.redis.serializer.RedisSerializer;

/** Opens a cache of any name, at {@code <prefix>cacheable:<name>:<key>}. */
public final class HashCacheManager implements CacheManager, Resettable, AutoCloseable {

    private static final String NAME = "cacheable";
    private static final int MAX_THREADS = 32;
    private static final int GRACE_SECONDS = 2;

    private final Hashes hashes;
    private final HashContext context;
    private final RedisSerializer<Object> serializer;
    private final CacheSettings defaults;
    private final Map<String, CacheSettings> byLooseName = new HashMap<>();
    private final LeasedLocks locks;
    private final Map<String, Shared> caches = new ConcurrentHashMap<>();

    /**
     * Makes the calls of futures, and has threads only while it is used. Spring goes on with the cached method on such
     * a thread. If that method waits for another future, this kind of pool adds a thread, where another could run dry.
     */
    private final ForkJoinPool pool = new ForkJoinPool(MAX_THREADS, Worker::create, null, true);

    /** Opens the named caches at once, so that a mistake in their settings stops the start. */
    public HashCacheManager(
            Hashes hashes,
            HashContext context,
            RedisSerializer<Object> serializer,
            CacheSettings defaults,
            Map<String, CacheSettings> named) {
        this.hashes = hashes;
        this.context = context;
        this.serializer = serializer;
        this.defaults = defaults;
        // A load that hangs must not keep others waiting once its value can no longer be stored.
        this.locks = new LeasedLocks(NAME, new Renewals(context, Entries.LONGEST_LOAD), new Holds(), context);
        named.forEach((name, settings) -> byLooseName.put(loose(name), settings));
        named.forEach((name, settings) -> caches.put(name, open(name, settings)));
    }

    /** Each caller gets an object of its own, so that its {@link Misses} are not taken for another's. */
    @Override
    public Cache getCache(String name) {
        Shared shared = caches.get(name);
        if (shared == null) {
            shared = caches.computeIfAbsent(name, missing -> open(name, settingsOf(name)));
        }
        return new StoredCache(name, shared, locks, pool, context.ticker());
    }

    @Override
    public Collection<String> getCacheNames() {
        return List.copyOf(caches.keySet());
    }

    @Override
    public void reset() {
        for (Shared cache : caches.values()) {
            cache.queue().before(cache.entries().all).join();
            cache.resets().incrementAndGet();
        }
    }

    /** Gives queued writes a moment, since the connections close next. */
    @Override
    public void close() {
        if (!pool.awaitQuiescence(GRACE_SECONDS, TimeUnit.SECONDS)) {
            LogFactory.getLog(HashCacheManager.class)
                    .warn("The application stops while a cache's writes may be queued");
        }
        pool.shutdown();
        caches.values().forEach(cache -> cache.entries().evictor.close());
    }

    private CacheSettings settingsOf(String name) {
        return byLooseName.getOrDefault(loose(name), defaults);
    }

    /** A property's name may have lost the cache's punctuation, and an environment variable's its letter case. */
    private static String loose(String name) {
        return name.replaceAll("\\p{Punct}", "").toLowerCase(Locale.ROOT);
    }

    /** The name is escaped, so that the keys of {@code users} do not include those of {@code users:admins}. */
    private Shared open(String name, CacheSettings settings) {
        Keyspace keyspace = context.keyspaces()
                .register(NAME + ":" + URLEncoder.encode(name, UTF_8), Keyspace.Content.ofStrings("Spring's cache"));
        NearStrings near = settings.nearEntries() > 0 && hashes instanceof DefaultHashes real
                ? real.nearCaches().ofStrings(keyspace, settings.nearEntries())
                : null;
        Entries entries = new Entries(keyspace, settings.ttl(), serializer, near, context);
        context.events().springCacheOpened(name, entries.statistics);
        CacheKeys keys = new CacheKeys(keyspace, context.codecs());
        return new Shared(keys, entries, new WriteQueue(entries.all, pool), new AtomicInteger());
    }

    private static final class Worker extends ForkJoinWorkerThread {

        private Worker(ForkJoinPool pool) {
            super(pool);
            setName("flathash-cache-" + getId());
        }

        /**
         * A worker inherits the thread-locals of the thread that makes it, so a thread that has none does. Joining a
         * future here would have the pool add a worker, and so call this again.
         */
        static @Nullable Worker create(ForkJoinPool pool) {
            AtomicReference<Worker> worker = new AtomicReference<>();
            Semaphore made = new Semaphore(0);
            Runnable make = () -> {
                try {
                    worker.set(new Worker(pool));
                } finally {
                    made.release();
                }
            };
            Daemons.newThread("flathash-cache", make).start();
            made.acquireUninterruptibly();
            return worker.get();
        }
    }
}
