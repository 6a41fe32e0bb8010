package dev.flathash.internal.cache;

import dev.flathash.HashCache;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.retry.Backoff;
import dev.flathash.internal.retry.RetryPolicy;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.MovingSlots;
import dev.flathash.internal.telemetry.HashEvents;
import dev.flathash.internal.telemetry.Observer;
import dev.flathash.internal.telemetry.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.TransientDataAccessResourceException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * A call reads its ids, and then goes in rounds: it asks for the leases of those still open, loads the ones that it is
 * granted, and pauses. It holds no lease while it waits, so two calls never wait for each other. Whatever is left open,
 * for any reason, the caller loads in its own transaction and does not store.
 */
final class DefaultHashCache<K, T> implements HashCache<K, T> {

    private static final RetryPolicy POLLING = new RetryPolicy(Duration.ofMillis(1), Duration.ofMillis(50));
    private static final byte[] NO_KEY = {};

    private final CachedType<T> cached;
    private final CacheOptions<K, T> options;
    private final Observer observer;
    private final Loader<K, T> loader;
    private final Filler<K, T> filler;

    DefaultHashCache(CachedType<T> cached, Function<? super K, Optional<T>> load, CacheOptions<K, T> options) {
        this.cached = cached;
        this.options = options;
        this.observer = cached.type().scope().observer();
        this.loader = new Loader<>(cached, load, options);
        this.filler = new Filler<>(cached, loader, options);
    }

    @Override
    public Optional<T> get(K id) {
        return observer.observe(
                "cacheGet",
                () -> Optional.ofNullable(find(Collections.singletonList(id)).get(id)),
                Outcome::found);
    }

    @Override
    public Map<K, T> getAll(Iterable<? extends K> ids) {
        return observer.observe("cacheGetAll", () -> {
            Set<K> distinct = new LinkedHashSet<>();
            ids.forEach(distinct::add);
            Map<K, T> found = new LinkedHashMap<>();
            Batches.<K>forEach(distinct, batch -> found.putAll(find(batch)));
            return found;
        });
    }

    @Override
    public void evict(K id) {
        evictAll(Collections.singletonList(id));
    }

    @Override
    public void evictAll(Iterable<? extends K> ids) {
        observer.observe("cacheEvict", () -> {
            List<Address> leased = new ArrayList<>();
            ids.forEach(id -> addressOf(id).map(cached.leases()::leased).ifPresent(leased::add));
            cached.evictor().evict(leased, options::tolerates);
            return leased;
        });
    }

    @Override
    public String toString() {
        return "HashCache<" + cached.type().model().type().getName() + ">";
    }

    /** Is empty for an id that the database may have and the store cannot, such as a blank one. */
    private Optional<Address> addressOf(K id) {
        return cached.type().addresses().find(id).filter(cached.leases()::canLease);
    }

    private Map<K, T> find(List<K> ids) {
        Map<K, Lookup<K, T>> lookups = new LinkedHashMap<>();
        ids.forEach(id -> addressOf(id).ifPresent(address -> lookups.put(id, new Lookup<>(id, address))));
        resolve(List.copyOf(lookups.values()));
        Map<K, T> found = new LinkedHashMap<>();
        for (K id : ids) {
            Lookup<K, T> lookup = lookups.get(id);
            if (lookup == null) {
                cached.uncached(HashEvents.Uncached.OTHER_ID);
            }
            (lookup == null ? loader.loadOne(id, NO_KEY) : lookup.entity()).ifPresent(row -> found.put(id, row));
        }
        return found;
    }

    private void resolve(List<Lookup<K, T>> lookups) {
        List<Lookup<K, T>> cacheable = lookups.stream()
                .filter(lookup -> !cached.evictor().isPending(lookup.address))
                .toList();
        Search search = new Search();
        try {
            search.run(cacheable);
        } finally {
            cached.context()
                    .events()
                    .cacheRead(cached.type().model().keyspace(), search.hits, lookups.size() - search.hits);
        }
        List<Lookup<K, T>> left = open(lookups);
        Lookup.answer(left, loader.load(left));
    }

    private static <K, T> List<Lookup<K, T>> open(List<Lookup<K, T>> lookups) {
        return lookups.stream().filter(Lookup::isOpen).toList();
    }

    /** One call's attempt to answer its ids through the store. */
    private final class Search {

        private int hits;
        private boolean waited;

        /** Why the search has ended early, if it has. */
        private HashEvents.@Nullable Uncached ended;

        void run(List<Lookup<K, T>> lookups) {
            read(lookups);
            List<Lookup<K, T>> pending = open(lookups);
            Backoff backoff = null;
            while (!pending.isEmpty() && ended == null) {
                pending = round(pending);
                if (!pending.isEmpty() && ended == null) {
                    backoff = backoff != null
                            ? backoff
                            : POLLING.within(maxWait(), cached.context().ticker());
                    pause(backoff);
                }
            }
            for (int i = 0; ended != null && i < pending.size(); i++) {
                cached.uncached(ended);
            }
        }

        /** How long to wait for a lease: until it expires, unless its holder may need the caller's connection. */
        private Duration maxWait() {
            return TransactionSynchronizationManager.isActualTransactionActive()
                    ? options.lease.dividedBy(2)
                    : options.lease.multipliedBy(2);
        }

        private void pause(Backoff backoff) {
            waited = true;
            if (!backoff.pause()) {
                if (Thread.currentThread().isInterrupted()) {
                    throw new TransientDataAccessResourceException(
                            "The thread was interrupted while it waited for a load");
                }
                ended = HashEvents.Uncached.TIMEOUT;
            }
        }

        /** Returns the ids to ask for again. */
        private List<Lookup<K, T>> round(List<Lookup<K, T>> pending) {
            Set<Lookup<K, T>> uncacheable = new HashSet<>();
            for (int from = 0; from < pending.size() && ended == null; from += loader.batchSize()) {
                List<Lookup<K, T>> group = pending.subList(from, Math.min(from + loader.batchSize(), pending.size()));
                Map<Leases.State, List<Lookup<K, T>>> claims =
                        callStore(() -> cached.leases().claim(group, options.lease), Map.of());
                fill(claims.getOrDefault(Leases.State.GRANTED, List.of()));
                List<Lookup<K, T>> absent = claims.getOrDefault(Leases.State.ABSENT, List.of());
                absent.forEach(lookup -> lookup.answer(null));
                hits += waited ? 0 : absent.size();
                List<Lookup<K, T>> stored = claims.getOrDefault(Leases.State.STORED, List.of());
                read(stored);
                stored.forEach(lookup -> lookup.unreadable = true);
                uncacheable.addAll(claims.getOrDefault(Leases.State.UNCACHEABLE, List.of()));
                for (Lookup<K, T> moving : claims.getOrDefault(Leases.State.MOVING, List.of())) {
                    uncacheable.add(moving);
                    cached.uncached(HashEvents.Uncached.OUTAGE);
                }
            }
            return open(pending).stream()
                    .filter(lookup -> !uncacheable.contains(lookup))
                    .toList();
        }

        private void fill(List<Lookup<K, T>> granted) {
            if (!granted.isEmpty() && !filler.fill(granted)) {
                ended = HashEvents.Uncached.TRANSACTION;
            }
        }

        private void read(List<Lookup<K, T>> lookups) {
            List<Address> addresses =
                    lookups.stream().map(lookup -> lookup.address).toList();
            List<Optional<T>> rows = lookups.isEmpty()
                    ? List.of()
                    : callStore(() -> cached.reader().read(addresses), List.of());
            for (int i = 0; i < rows.size(); i++) {
                if (rows.get(i).isPresent()) {
                    lookups.get(i).answer(rows.get(i).get());
                    hits += waited ? 0 : 1;
                }
            }
        }

        /** Asks the store. In an outage that the options tolerate, it returns nothing and ends the search. */
        private <R> R callStore(Supplier<R> call, R nothing) {
            try {
                return MovingSlots.withoutWaiting(call);
            } catch (DataAccessException failure) {
                if (!options.tolerates(failure)) {
                    throw failure;
                }
                ended = HashEvents.Uncached.OUTAGE;
                return nothing;
            }
        }
    }
}
