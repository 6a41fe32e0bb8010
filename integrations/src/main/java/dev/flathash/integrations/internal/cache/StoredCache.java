package dev.flathash.integrations.internal.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.flathash.Lease;
import dev.flathash.integrations.internal.cache.Entries.Found;
import dev.flathash.internal.cache.TransactionWork;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.lock.LeasedLocks;
import dev.flathash.internal.retry.Backoff;
import dev.flathash.internal.retry.RetryPolicy;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.telemetry.HashEvents.Uncached;
import dev.flathash.internal.text.Digests;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.AbstractValueAdaptingCache;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * One of Spring's caches, as one caller has it. It decides when and on which thread {@link Entries} are read and
 * written.
 */
final class StoredCache extends AbstractValueAdaptingCache {

    private static final RetryPolicy POLLING = new RetryPolicy(Duration.ofMillis(1), Duration.ofMillis(50));
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);

    /** The load that a transaction waits for may need its connection, or a row that it has locked. */
    private static final Duration LONGEST_WAIT_IN_TRANSACTION = Duration.ofSeconds(5);

    private final String name;
    private final CacheKeys keys;
    private final Entries entries;
    private final WriteQueue queue;
    private final LeasedLocks locks;
    private final Executor pool;
    private final Ticker ticker;
    private final Misses misses;

    StoredCache(String name, Shared shared, LeasedLocks locks, Executor pool, Ticker ticker) {
        super(true);
        this.name = name;
        this.keys = shared.keys();
        this.entries = shared.entries();
        this.queue = shared.queue();
        this.locks = locks;
        this.pool = pool;
        this.ticker = ticker;
        this.misses = new Misses(ticker, shared.resets());
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public Object getNativeCache() {
        return this;
    }

    /** A read that fails is a miss whose load cannot be stored, as an error handler may let the method run. */
    @Override
    protected @Nullable Object lookup(Object key) {
        Address address = keys.addressOf(key);
        Found found = Found.UNCACHEABLE;
        try {
            found = find(address);
            return found.value();
        } finally {
            if (found.value() == null) {
                misses.addOfThread(address, found.token());
            } else {
                misses.dropOfThread(address);
            }
        }
    }

    @Override
    public CompletableFuture<?> retrieve(Object key) {
        Address address = keys.addressOf(key);
        return findLater(address)
                .whenComplete((found, failure) -> {
                    if (found == null || found.value() == null) {
                        misses.addOfFuture(address, found == null ? Entries.NEVER : found.token());
                    }
                })
                .thenApply(found -> toValueWrapper(found.value()));
    }

    @Override
    public <T> @Nullable T get(Object key, Callable<T> loader) {
        Address address = keys.addressOf(key);
        Found found = find(address);
        if (found.value() != null) {
            return valueOf(found);
        }
        try (Turn turn = new Turn(address, found, inTransaction() ? LONGEST_WAIT_IN_TRANSACTION : LONGEST_WAIT)) {
            boolean waiting = !turn.hasCome(locks::tryAcquire);
            while (waiting && turn.backoff.pause()) {
                waiting = !turn.hasCome(locks::tryAcquire);
            }
            return turn.found.value() != null ? valueOf(turn.found) : turn.store(call(key, loader));
        }
    }

    @Override
    public <T> CompletableFuture<T> retrieve(Object key, Supplier<CompletableFuture<T>> loader) {
        Address address = keys.addressOf(key);
        return findLater(address).thenCompose(found -> {
            if (found.value() != null) {
                return completedFuture(this.<T>valueOf(found));
            }
            Turn turn = new Turn(address, found, LONGEST_WAIT);
            return turn.await(pool)
                    .thenCompose(last -> last.value() != null
                            ? completedFuture(this.<T>valueOf(last))
                            : loader.get().thenApplyAsync(turn::store, pool))
                    .whenCompleteAsync((value, failure) -> turn.close(), pool);
        });
    }

    @Override
    public void put(Object key, @Nullable Object value) {
        Address address = keys.addressOf(key);
        store(address, value, misses.answer(address));
    }

    /** It has to answer, so it blocks on any thread and does not wait for a commit. */
    @Override
    public @Nullable ValueWrapper putIfAbsent(Object key, @Nullable Object value) {
        Address address = keys.addressOf(key);
        misses.answer(address);
        byte[] entry = entries.encode(address, value);
        queue.before(address).join();
        if (entry == null || entries.isEvictionPending(address)) {
            return toValueWrapper(find(address).value());
        }
        return toValueWrapper(entries.writeIfAbsent(address, entry));
    }

    @Override
    public void evict(Object key) {
        remove(keys.addressOf(key));
    }

    @Override
    public void clear() {
        remove(entries.all);
    }

    private Found find(Address address) {
        Found found = findInJvm(address);
        if (found == null) {
            queue.before(address).join();
            found = read(address);
        }
        return count(found);
    }

    /** A transaction may load from a snapshot that is older than a recent eviction. */
    private Found read(Address address) {
        Found found = entries.read(address);
        return found.isToBeLoaded() && inTransaction() && entries.wasEvictedLately(address) ? Found.UNCACHEABLE : found;
    }

    private CompletableFuture<Found> findLater(Address address) {
        Found found = findInJvm(address);
        return found != null
                ? completedFuture(count(found))
                : queue.before(address).thenApplyAsync(written -> count(read(address)), pool);
    }

    /** Returns null if only the store can tell. */
    private @Nullable Found findInJvm(Address address) {
        UncommittedValues own = uncommitted();
        byte[] entry = own == null ? null : own.get(address);
        if (entry != null) {
            return new Found(entries.decode(entry), Entries.NEVER);
        }
        // A queued eviction that fails is pending before it leaves the queue, so the queue is asked first.
        boolean written = queue.before(address).isDone();
        if (entries.isEvictionPending(address)) {
            return Found.UNCACHEABLE;
        }
        Object held = written ? entries.held(address) : null;
        return held == null ? null : new Found(held, Entries.NEVER);
    }

    private Found count(Found found) {
        (found.value() == null ? entries.statistics.misses : entries.statistics.hits).increment();
        return found;
    }

    /** A new value that cannot be kept still has to displace the old one. */
    private void store(Address address, @Nullable Object value, long token) {
        byte[] entry = entries.encode(address, value);
        if (entry != null && !inTransaction()) {
            submit(address, () -> entries.write(address, entry, token));
        } else if (entry == null || !joinTransaction().add(address, entry, token)) {
            remove(address);
        }
    }

    private void remove(Address address) {
        misses.dropOfThread(address);
        UncommittedValues own = uncommitted();
        if (own != null) {
            own.remove(address);
        }
        entries.statistics.evictions.increment();
        submit(address, () -> entries.evictor.evict(List.of(address), failure -> false));
    }

    private void submit(Address address, Runnable write) {
        queue.submit(address, write, failure -> entries.skip(address, Uncached.OUTAGE, failure.getMessage()));
    }

    private @Nullable UncommittedValues uncommitted() {
        return TransactionWork.find(entries, UncommittedValues.class);
    }

    private UncommittedValues joinTransaction() {
        return TransactionWork.join(entries, UncommittedValues.class, () -> new UncommittedValues(entries));
    }

    private static boolean inTransaction() {
        return TransactionSynchronizationManager.isSynchronizationActive()
                && TransactionSynchronizationManager.isActualTransactionActive();
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"}) // Spring's interface takes the caller's word.
    private <T> @Nullable T valueOf(Found found) {
        return (T) fromStoreValue(found.value());
    }

    private static <T> T call(Object key, Callable<T> loader) {
        try {
            return loader.call();
        } catch (Exception ex) {
            throw new ValueRetrievalException(key, loader, ex);
        }
    }

    /** What all callers of one cache share. */
    record Shared(CacheKeys keys, Entries entries, WriteQueue queue, AtomicInteger resets) {}

    /** A caller's turn to load, with {@code sync}. It is a renewed lock, so a slow load is not taken over. */
    private final class Turn implements AutoCloseable {

        private final Address address;
        private final Backoff backoff;

        private Found found;
        private @Nullable Lease lease;

        Turn(Address address, Found miss, Duration longestWait) {
            this.address = address;
            this.found = miss;
            this.backoff = POLLING.within(longestWait, ticker);
        }

        /** Tells whether the wait is over: the caller has the lock or the value, or the store would keep no load. */
        boolean hasCome(Function<Object, Optional<Lease>> lock) {
            if (found.isToBeLoaded()) {
                try {
                    lease = lock.apply(Digests.abbreviate(address.key())).orElse(null);
                } catch (DataAccessResourceFailureException full) {
                    return true;
                }
                found = read(address);
            }
            return lease != null || !found.isToBeLoaded();
        }

        /** Waits without a thread, as the load that it waits for needs one to end. */
        CompletableFuture<Found> await(Executor next) {
            long pause = POLLING.longestPause().toNanos();
            return CompletableFuture.supplyAsync(() -> hasCome(locks::tryAcquireDetached), next)
                    .thenCompose(come -> come || backoff.nanosLeft() <= 0
                            ? completedFuture(found)
                            : await(CompletableFuture.delayedExecutor(pause, TimeUnit.NANOSECONDS, pool)));
        }

        <T> T store(T value) {
            StoredCache.this.store(address, value, found.token());
            return value;
        }

        /** Others go on waiting for a value that is yet to be committed or written. */
        @Override
        public void close() {
            UncommittedValues own = uncommitted();
            if (lease != null && own != null && own.get(address) != null) {
                own.then(this::release);
            } else if (lease != null) {
                queue.before(address).join();
                release();
            }
        }

        private void release() {
            try {
                Optional.ofNullable(lease).ifPresent(Lease::release);
            } catch (DataAccessException failure) {
                // The lock is no longer renewed, and ends by itself.
            }
        }
    }
}
