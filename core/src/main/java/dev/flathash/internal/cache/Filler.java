package dev.flathash.internal.cache;

import dev.flathash.HashRuleViolationException;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batch;
import dev.flathash.internal.store.Batcher;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.MovingSlots;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.WriteResult;
import dev.flathash.internal.telemetry.HashEvents;
import dev.flathash.internal.telemetry.LogThrottle;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Loads the rows of granted leases, stores those that it may, and ends each lease. */
final class Filler<K, T> {

    private static final Log logger = LogFactory.getLog(Filler.class);

    private static final Batcher<Change> BATCHER = new Batcher<>(
            HashStore.BATCH, Change::bytes, change -> change.address().key());

    private final CachedType<T> cached;
    private final Loader<K, T> loader;
    private final CacheOptions<K, T> options;
    private final Leases leases;
    private final RowChanges<T> rowChanges;
    private final LogThrottle throttle = new LogThrottle();

    Filler(CachedType<T> cached, Loader<K, T> loader, CacheOptions<K, T> options) {
        this.cached = cached;
        this.loader = loader;
        this.options = options;
        this.leases = cached.leases();
        this.rowChanges = new RowChanges<>(cached.type());
    }

    /**
     * Answers each lookup with its row, whether or not that was stored.
     *
     * @return false if they are still open, as the load could not leave the caller's transaction
     */
    boolean fill(List<Lookup<K, T>> lookups) {
        try {
            Ticker ticker = cached.context().ticker();
            long start = ticker.nanoTime();
            List<Optional<T>> rows =
                    cached.outside().run(() -> loader.load(lookups)).orElse(null);
            if (rows == null) {
                giveUp(lookups);
                return false;
            }
            Duration took = Duration.ofNanos(ticker.nanoTime() - start);
            if (took.compareTo(options.lease) > 0) {
                warn(lookups.get(0), "Its load took %s, and the lease is %s. Raise it.".formatted(took, options.lease));
            }
            store(lookups, rows);
            Lookup.answer(lookups, rows);
            return true;
        } catch (Throwable failure) {
            try {
                giveUp(lookups);
            } catch (DataAccessException alsoFailed) {
                failure.addSuppressed(alsoFailed);
            }
            throw failure;
        }
    }

    private void giveUp(List<Lookup<K, T>> lookups) {
        leases.release(lookups.stream().map(leases::failed).toList());
    }

    private void store(List<Lookup<K, T>> lookups, List<Optional<T>> rows) {
        List<ScriptCall> ends = new ArrayList<>();
        List<Lookup<K, T>> filling = new ArrayList<>();
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < lookups.size(); i++) {
            Lookup<K, T> lookup = lookups.get(i);
            T row = rows.get(i).orElse(null);
            Change change = row == null ? null : map(lookup, row);
            if (change != null) {
                filling.add(lookup);
                changes.add(change);
            } else {
                ends.add(
                        row == null
                                ? leases.absent(lookup, options.spread(options.absenceMillis))
                                : leases.uncacheable(lookup));
            }
        }
        Batch<Change, ScriptResult> batch = BATCHER.start(changes);
        while (batch.next()) {
            MovingSlots.withoutWaiting(() -> cached.operations().writeAll(batch.group()))
                    .forEach(batch::add);
        }
        List<WriteResult<ScriptResult>> results = batch.results();
        for (int i = 0; i < results.size(); i++) {
            settle(filling.get(i), results.get(i), ends);
        }
        leases.release(ends);
    }

    /** Returns null for a row that may not be stored. */
    private @Nullable Change map(Lookup<K, T> lookup, T row) {
        Address address = lookup.address;
        if (!loader.idOf(row).equals(ByteBuffer.wrap(address.encodedId()))) {
            // An eviction by the row's own id would miss this key.
            cached.uncached(HashEvents.Uncached.OTHER_ID);
            warn(lookup, "The loader returned a row with another id, or another spelling of it.");
            return null;
        }
        try {
            Change change = rowChanges.fill(
                    leases.leased(address), Utf8.encode(lookup.lease), row, options.spread(rowChanges.lifetimeOf(row)));
            if (change.dependsOnLongValue()) {
                cached.operations().checkSizes(List.of(change));
            }
            return change;
        } catch (DataAccessException failure) {
            skipOrThrow(lookup, failure);
            return null;
        }
    }

    private void settle(Lookup<K, T> lookup, WriteResult<ScriptResult> written, List<ScriptCall> ends) {
        DataAccessException failure = written.failure();
        if (failure != null) {
            skipOrThrow(lookup, failure);
            ends.add(leases.uncacheable(lookup));
            return;
        }
        ScriptResult result = written.orThrow();
        if (result.is(Tag.CONFLICT)) {
            cached.uncached(HashEvents.Uncached.SUPERSEDED);
        } else if (!result.isOkUnless(lookup.address.key(), Tag.EXISTS)) {
            cached.uncached(HashEvents.Uncached.SUPERSEDED);
            ends.add(leases.uncacheable(lookup));
        }
    }

    /** The caller has its row, so a broken size rule or an outage is only counted and logged. */
    private void skipOrThrow(Lookup<K, T> lookup, DataAccessException failure) {
        boolean tooLarge = failure instanceof HashRuleViolationException;
        if (!tooLarge && !CacheOptions.isOutage(failure)) {
            throw failure;
        }
        cached.uncached(tooLarge ? HashEvents.Uncached.SIZE : HashEvents.Uncached.OUTAGE);
        warn(lookup, failure.getMessage());
    }

    private void warn(Lookup<K, T> lookup, @Nullable String reason) {
        if (throttle.admits()) {
            logger.warn("Key %s was not cached. %s".formatted(lookup.address.quoted(), reason));
        }
    }
}
