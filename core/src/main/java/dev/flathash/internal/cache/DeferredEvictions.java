package dev.flathash.internal.cache;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.telemetry.LogThrottle;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** A keyspace's evictions that an outage has kept from the store. A task repeats them until they get through. */
final class DeferredEvictions {

    static final int LIMIT = 100_000;

    private static final Log logger = LogFactory.getLog(DeferredEvictions.class);

    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final Duration PAUSE = Duration.ofMillis(200);

    private final String keyspace;
    private final Consumer<List<Address>> delete;
    private final HashContext context;
    private final LogThrottle throttle = new LogThrottle();

    /** Each failure stores a new address object, so a retry that was sent earlier does not remove the newer entry. */
    private final Map<ByteBuffer, Address> deferred = new ConcurrentHashMap<>();

    private Scheduler.@Nullable Task retry;

    DeferredEvictions(String keyspace, Consumer<List<Address>> delete, HashContext context) {
        this.keyspace = keyspace;
        this.delete = delete;
        this.context = context;
    }

    boolean includes(Address address) {
        return !deferred.isEmpty() && deferred.containsKey(ByteBuffer.wrap(address.key()));
    }

    /** Returns false if there is no room for them, or the application is stopping. */
    synchronized boolean add(List<Address> addresses, DataAccessException cause) {
        long added = addresses.stream().filter(address -> !includes(address)).count();
        if (context.scheduler().isClosed() || deferred.size() + added > LIMIT) {
            return false;
        }
        if (retry == null) {
            retry = context.scheduler()
                    .repeat(
                            "evictions",
                            FIRST_PAUSE,
                            PAUSE,
                            this::send,
                            failure -> logger.debug("Evictions still wait", failure));
        }
        addresses.forEach(address -> deferred.put(
                ByteBuffer.wrap(address.key()),
                new Address(address.id(), address.encodedId(), address.keys().clone(), address.redactor())));
        context.events().cacheEvictionsDeferred(keyspace, addresses.size());
        if (throttle.admits()) {
            logger.warn("Evictions from %s wait for the store. %s".formatted(keyspace, cause.getMessage()));
        }
        return true;
    }

    /** Logs the evictions that never reached the store. */
    void close() {
        if (!deferred.isEmpty()) {
            logger.error("The application stops, and %d changed rows of %s stay cached until they expire"
                    .formatted(deferred.size(), keyspace));
        }
    }

    private void send() {
        Batches.<Address>forEach(deferred.values(), batch -> {
            delete.accept(batch);
            batch.forEach(address -> deferred.remove(ByteBuffer.wrap(address.key()), address));
        });
        stopIfDone();
    }

    private synchronized void stopIfDone() {
        if (retry != null && deferred.isEmpty()) {
            retry.cancel();
            retry = null;
        }
    }
}
