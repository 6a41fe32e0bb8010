package dev.flathash.integrations.internal.cache;

import dev.flathash.internal.cache.TransactionWork;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.telemetry.HashEvents.Uncached;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * The values that a transaction has put into one cache. Only it sees them until it commits. It may have read them from
 * a snapshot that is older than its miss, so a key that was evicted lately is not stored.
 */
final class UncommittedValues extends TransactionWork {

    private static final int LIMIT = 10_000;

    private final Entries entries;
    private final Map<Object, Put> puts = new HashMap<>();
    private final List<Runnable> afterwards = new ArrayList<>();

    UncommittedValues(Entries entries) {
        super(entries);
        this.entries = entries;
    }

    /** Returns false if there is no room. */
    boolean add(Address address, byte[] entry, long token) {
        if (puts.size() >= LIMIT) {
            return false;
        }
        // A load that ends after a put of its key began before it.
        puts.merge(
                address.id(),
                new Put(address, entry, token),
                (old, next) -> next.isLoaded() && !old.isLoaded() ? old : next);
        return true;
    }

    byte @Nullable [] get(Address address) {
        Put put = puts.get(address.id());
        return put == null ? null : put.entry;
    }

    void remove(Address address) {
        if (address.id().equals(entries.all.id())) {
            puts.clear();
        } else {
            puts.remove(address.id());
        }
    }

    /** Runs an action once the values have been stored or dropped. */
    void then(Runnable action) {
        afterwards.add(action);
    }

    /** Which values the rollback has undone is not known, so none of them is stored and no old one is kept. */
    @Override
    public void savepointRollback(Object savepoint) {
        List<Address> addresses = addresses();
        puts.clear();
        entries.evictor.evict(addresses, failure -> true);
    }

    @Override
    protected void end(int status) {
        try {
            if (status == STATUS_COMMITTED) {
                store();
            } else if (status == STATUS_UNKNOWN) {
                entries.evictor.evictQuietly(addresses());
            }
        } finally {
            afterwards.forEach(Runnable::run);
        }
    }

    private void store() {
        for (Put put : puts.values()) {
            try {
                store(put);
            } catch (DataAccessException failure) {
                entries.skip(put.address, Uncached.OUTAGE, failure.getMessage());
                if (entries.evictor.defer(addresses(), failure)) {
                    return;
                }
            }
        }
    }

    /** A new value that is not stored must still overtake the loads that have read the old one. */
    private void store(Put put) {
        boolean mayBeOld = entries.wasEvictedLately(put.address);
        if (mayBeOld && !put.isLoaded()) {
            entries.evictor.evictQuietly(List.of(put.address));
        } else {
            entries.write(put.address, put.entry, mayBeOld ? Entries.NEVER : put.token);
        }
    }

    private List<Address> addresses() {
        return puts.values().stream().map(Put::address).toList();
    }

    /** Comes after the transaction's evictions. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE + 1;
    }

    private record Put(Address address, byte[] entry, long token) {

        boolean isLoaded() {
            return token != Entries.ALWAYS;
        }
    }
}
