package dev.flathash.integrations.internal.cache;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.retry.Ticker;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * The misses of one {@link StoredCache} that wait for their values. Without {@code sync}, Spring asks, runs the method
 * and puts, and nothing in the put says which miss it answers, or that it answers one at all. Spring gets a cache for
 * each call, so there is mostly one miss. But an application may keep a cache, and share it among threads.
 *
 * <p>A blocking method puts on the thread that missed. A future's put comes on any thread, so the misses of a key are
 * only counted. If an eviction has come between two of them, no put is trusted until the earlier load should be over.
 */
final class Misses {

    private static final int LIMIT = 100_000;
    private static final long ANY_THREAD = -1;

    private final Ticker ticker;
    private final AtomicInteger resets;

    /** The oldest comes first. A method that throws, or whose value {@code unless} rejects, leaves its miss here. */
    private final Map<Loader, Miss> open = new LinkedHashMap<>();

    Misses(Ticker ticker, AtomicInteger resets) {
        this.ticker = ticker;
        this.resets = resets;
    }

    synchronized void addOfThread(Address address, long token) {
        long now = dropOld();
        Loader loader = thisThread(address);
        open.remove(loader);
        open.put(loader, new Miss(token, now, 1, now));
    }

    /** A thread that finds or evicts a value is loading none, so its next put is not the answer to an older miss. */
    synchronized void dropOfThread(Address address) {
        open.remove(thisThread(address));
    }

    synchronized void addOfFuture(Address address, long token) {
        long now = dropOld();
        Loader loader = new Loader(address.id(), ANY_THREAD, resets.get());
        Miss last = open.remove(loader);
        if (last == null) {
            open.put(loader, new Miss(token, now, 1, now));
        } else {
            long trustedFrom = last.token == token ? last.trustedFrom : last.time + Entries.LATELY.toNanos();
            open.put(loader, new Miss(token, now, last.count + 1, trustedFrom));
        }
    }

    /** Returns the token for a put on this thread. */
    synchronized long answer(Address address) {
        long now = dropOld();
        Miss own = open.remove(thisThread(address));
        Loader futures = new Loader(address.id(), ANY_THREAD, resets.get());
        Miss miss = own != null ? own : open.get(futures);
        if (miss == null) {
            return Entries.ALWAYS;
        }
        if (own == null && miss.count == 1) {
            open.remove(futures);
        } else if (own == null) {
            open.put(futures, new Miss(miss.token, miss.time, miss.count - 1, miss.trustedFrom));
        }
        return now - miss.trustedFrom >= 0 ? miss.token : Entries.NEVER;
    }

    private Loader thisThread(Address address) {
        return new Loader(address.id(), Thread.currentThread().getId(), resets.get());
    }

    /** Returns the time. */
    private long dropOld() {
        long now = ticker.nanoTime();
        Iterator<Miss> oldest = open.values().iterator();
        while (oldest.hasNext() && (now - oldest.next().time > Entries.LONGEST_LOAD.toNanos() || open.size() > LIMIT)) {
            oldest.remove();
        }
        return now;
    }

    /** A miss from before a test has reset the store is not found again. */
    private record Loader(Object key, long thread, int resets) {}

    private record Miss(long token, long time, int count, long trustedFrom) {}
}
