package dev.flathash.internal.cache;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.MovingSlots;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Evicts from one keyspace: at once, after the caller's commit, and later if the store has failed. */
public final class Evictor {

    private static final Log logger = LogFactory.getLog(Evictor.class);

    private final Consumer<List<Address>> delete;
    private final DeferredEvictions deferred;

    public Evictor(String keyspace, Consumer<List<Address>> delete, HashContext context) {
        this.delete = delete;
        this.deferred = new DeferredEvictions(keyspace, delete, context);
    }

    /**
     * Removes entries. If an address has the key of a lease too, that is removed with it.
     *
     * @param tolerated the failures that the caller need not see, as long as the eviction is deferred
     */
    public void evict(List<Address> addresses, Predicate<DataAccessException> tolerated) {
        if (TransactionSynchronizationManager.isSynchronizationActive()) {
            AfterCommit own = TransactionWork.join(this, AfterCommit.class, AfterCommit::new);
            addresses.forEach(address -> own.evicted.put(ByteBuffer.wrap(address.key()), address));
        }
        remove(addresses, tolerated);
    }

    /** Evicts once, for a transaction that has ended and so must see no exception. */
    public void evictQuietly(List<Address> addresses) {
        try {
            remove(addresses, failure -> true);
        } catch (DataAccessException failure) {
            logger.error(
                    "A transaction has committed, and up to %d of its rows stay cached until they expire"
                            .formatted(addresses.size()),
                    failure);
        }
    }

    /** Keeps evictions for later, if the failure is an outage and there is room. Returns whether it kept them. */
    public boolean defer(List<Address> addresses, DataAccessException failure) {
        return CacheOptions.isOutage(failure) && deferred.add(addresses, failure);
    }

    /** Tells whether an eviction is still to come, so that what is cached must not be served to this thread. */
    public boolean isPending(Address address) {
        AfterCommit own = TransactionWork.find(this, AfterCommit.class);
        return deferred.includes(address) || (own != null && own.evicted.containsKey(ByteBuffer.wrap(address.key())));
    }

    public void close() {
        deferred.close();
    }

    private void remove(List<Address> addresses, Predicate<DataAccessException> tolerated) {
        try {
            Batches.forEach(
                    addresses,
                    batch -> MovingSlots.withoutWaiting(() -> {
                        delete.accept(batch);
                        return batch;
                    }));
        } catch (DataAccessException failure) {
            if (!defer(addresses, failure) || !tolerated.test(failure)) {
                throw failure;
            }
        }
    }

    /** The evictions of one transaction. */
    private final class AfterCommit extends TransactionWork {

        private final Map<ByteBuffer, Address> evicted = new HashMap<>();

        AfterCommit() {
            super(Evictor.this);
        }

        @Override
        protected void end(int status) {
            if (status != STATUS_ROLLED_BACK) {
                evictQuietly(List.copyOf(evicted.values()));
            }
        }
    }
}
