package dev.flathash.internal.telemetry;

import java.util.concurrent.atomic.LongAdder;

/** What a cache holds now, and what it has counted since it was opened. */
public class CacheStatistics {

    public final LongAdder hits = new LongAdder();
    public final LongAdder misses = new LongAdder();
    public final LongAdder puts = new LongAdder();

    /** The copies that a near cache has dropped for room, or the evictions that a stored cache was asked for. */
    public final LongAdder evictions = new LongAdder();

    /** Below zero if the cache cannot tell, as a stored one could only by a scan. */
    public long size() {
        return -1;
    }
}
