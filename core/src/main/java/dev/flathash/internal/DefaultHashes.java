package dev.flathash.internal;

import dev.flathash.AtomicWrite;
import dev.flathash.HashCache;
import dev.flathash.HashCounters;
import dev.flathash.HashLocks;
import dev.flathash.HashRepository;
import dev.flathash.HashStatistics;
import dev.flathash.Hashes;
import dev.flathash.LiveSettings;
import dev.flathash.RateLimiter;
import dev.flathash.ShardedMap;
import dev.flathash.internal.atomic.Participant;
import dev.flathash.internal.atomic.Receipts;
import dev.flathash.internal.atomic.StepCollector;
import dev.flathash.internal.cache.Caches;
import dev.flathash.internal.cache.OutsideTransaction;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.counter.DefaultHashCounters;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.limit.ScriptedLimiter;
import dev.flathash.internal.lock.Holds;
import dev.flathash.internal.lock.LeasedLocks;
import dev.flathash.internal.lock.Renewals;
import dev.flathash.internal.near.NearCaches;
import dev.flathash.internal.settings.SettingsPoller;
import dev.flathash.internal.shard.DefaultShardedMap;
import dev.flathash.internal.stats.PeriodStatistics;
import dev.flathash.internal.upkeep.Upkeep;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;

/** Hands each method of the API to its feature. */
public final class DefaultHashes implements Hashes, AutoCloseable {

    private final HashContext context;
    private final EntityRepositories repositories;
    private final JobRunner jobs;
    private final Upkeep upkeep;
    private final Map<Class<?>, Participant<?>> participants = new ConcurrentHashMap<>();
    private final Receipts receipts;
    private final OutsideTransaction cacheLoads = new OutsideTransaction();
    private final Caches caches;
    private final Map<String, RateLimiter> limiters = new ConcurrentHashMap<>();
    private final Holds holds = new Holds();
    private final Renewals renewals;
    private final SettingsPoller poller;

    public DefaultHashes(HashContext context, EntityRepositories repositories, JobRunner jobs, Upkeep upkeep) {
        this.context = context;
        this.repositories = repositories;
        this.jobs = jobs;
        this.upkeep = upkeep;
        this.receipts = new Receipts(context, upkeep);
        upkeep.inherit(receipts);
        this.caches = new Caches(context, cacheLoads);
        this.renewals = new Renewals(context, Renewals.FOREVER);
        this.poller = new SettingsPoller(context);
    }

    @Override
    public <T> HashRepository<T> repository(Class<T> type) {
        return repositories.of(type);
    }

    @Override
    public AtomicWrite.Result atomically(Consumer<AtomicWrite> steps) {
        StepCollector collector = new StepCollector(this::participant, receipts, context);
        steps.accept(collector);
        return collector.send(repositories.executor);
    }

    @SuppressWarnings("unchecked") // Each is filed under its own type.
    private <T> Participant<T> participant(Class<T> type) {
        EntityType<T> entity =
                repositories.inHashesOnly(type, "an atomic write").type();
        return (Participant<T>) participants.computeIfAbsent(type, key -> new Participant<>(entity));
    }

    @Override
    public <K, T> HashCache<K, T> cache(
            Class<K> idType,
            Class<T> type,
            Function<? super K, Optional<T>> loader,
            Consumer<HashCache.Options<K, T>> options) {
        return caches.open(idType, repositories.inHashesOnly(type, "a cache"), loader, options);
    }

    public NearCaches nearCaches() {
        return repositories.nearCaches;
    }

    public OutsideTransaction cacheLoads() {
        return cacheLoads;
    }

    @Override
    public <F> HashCounters<F> counters(String name, Class<F> fieldType, Consumer<HashCounters.Options> options) {
        return new DefaultHashCounters<>(name, fieldType, options, context);
    }

    @Override
    public RateLimiter fixedWindow(String name, long limit, Duration window, Consumer<RateLimiter.Options> options) {
        return ScriptedLimiter.fixedWindow(name, limit, window, options, context);
    }

    @Override
    public RateLimiter tokenBucket(String name, List<RateLimiter.Rate> rates, Consumer<RateLimiter.Options> options) {
        return ScriptedLimiter.tokenBucket(name, rates, options, context);
    }

    @Override
    public RateLimiter limiter(String name) {
        RateLimiter limiter = limiters.get(name);
        if (limiter == null) {
            throw new IllegalArgumentException(
                    "No limiter is named '%s'. Set flathash.limiters.%s.rates.".formatted(name, name));
        }
        return limiter;
    }

    /** Makes a limiter known to {@link #limiter}. */
    public void defineLimiter(String name, RateLimiter limiter) {
        limiters.put(name, limiter);
    }

    @Override
    public HashLocks locks(String name) {
        return new LeasedLocks(name, renewals, holds, context);
    }

    @Override
    public HashLocks locks(String name, Duration lease) {
        return new LeasedLocks(name, lease, holds, context);
    }

    @Override
    public HashStatistics statistics(
            String name, ChronoUnit period, ZoneId zone, Duration retention, Consumer<HashStatistics.Options> options) {
        return new PeriodStatistics(name, period, zone, retention, options, context);
    }

    @Override
    public <T> LiveSettings<T> settings(String name, T defaults, Duration interval) {
        return poller.open(name, defaults, interval);
    }

    /** What is wrong with each of the live settings, by name. It holds no stored value. */
    public Map<String, String> settingsProblems() {
        return poller.problems();
    }

    @Override
    public <K, V> ShardedMap<K, V> shardedMap(
            String name,
            Class<K> keyType,
            Class<V> valueType,
            long expectedEntries,
            Consumer<ShardedMap.Options> options) {
        return new DefaultShardedMap<>(name, keyType, valueType, expectedEntries, options, context);
    }

    /** Drops what this JVM remembers of a store that has just been emptied, as it is between an application's tests. */
    public void reset() {
        upkeep.reset();
        repositories.reset();
        poller.refreshAll();
    }

    /** Ends all background work. Locks that are still held end with their leases. */
    @Override
    public void close() {
        context.scheduler().close();
        caches.close();
        jobs.close();
        repositories.close();
    }
}
