package dev.flathash.internal.index;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.retry.Ticker;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the writes of one application share in order to keep its indexes. {@link IndexedWrite} has the steps.
 *
 * <p>A member that is sent apart from its change carries a deadline by the store's clock. This class keeps that clock's
 * distance from the ticker, as the JVM's own clock may be far off.
 */
final class IndexProtocol {

    /** Bounds how long the claim of a writer that has died can block a value. */
    private static final long LONGEST_VALIDITY = Duration.ofMinutes(1).toMillis();

    final IndexStore store;
    final Cleaner cleaner;
    final Turns turns;

    private final Ticker ticker;
    private final long stampValidity;

    private volatile @Nullable Long storeOffset;
    private volatile long lastAttempt;

    IndexProtocol(IndexStore store, HashContext context, Duration stampValidity) {
        this.store = store;
        this.cleaner = new Cleaner(store, context.scheduler());
        this.turns = new Turns(context.ticker());
        this.ticker = context.ticker();
        this.stampValidity = stampValidity.toMillis();
    }

    long tickerMillis() {
        return TimeUnit.NANOSECONDS.toMillis(ticker.nanoTime());
    }

    /** The first call reads the time of the node that has this entity. */
    long storeOffset(Index index, Address address) {
        Long offset = storeOffset;
        return offset != null ? offset : learnTime(store.inspect(index, address).time());
    }

    /** Returns the new offset. */
    long learnTime(long storeMillis) {
        long offset = storeMillis - tickerMillis();
        storeOffset = offset;
        return offset;
    }

    /** The next write reads the store's time anew. */
    void forgetTime() {
        storeOffset = null;
    }

    /** How long a new stamp is to be valid. It grows with the queues on the way to the store. */
    long validity(long ownLastAttempt) {
        return Math.min(LONGEST_VALIDITY, stampValidity + 2 * Math.max(ownLastAttempt, lastAttempt));
    }

    void attemptTook(long millis) {
        lastAttempt = millis;
    }
}
