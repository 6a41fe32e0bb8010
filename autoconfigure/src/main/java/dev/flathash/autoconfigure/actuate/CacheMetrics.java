package dev.flathash.autoconfigure.actuate;

import dev.flathash.internal.telemetry.CacheStatistics;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.cache.CacheMeterBinder;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Micrometer's cache meters. The tags are those that Boot gives its own caches, as Prometheus wants one set a name. */
final class CacheMetrics extends CacheMeterBinder<CacheStatistics> {

    CacheMetrics(String manager, String name, CacheStatistics statistics) {
        super(statistics, name, Tags.of("cache.manager", manager, "name", name));
    }

    @Override
    protected @Nullable Long size() {
        long size = read(CacheStatistics::size);
        return size < 0 ? null : size;
    }

    @Override
    protected long hitCount() {
        return read(cache -> cache.hits.sum());
    }

    @Override
    protected Long missCount() {
        return read(cache -> cache.misses.sum());
    }

    @Override
    protected Long evictionCount() {
        return read(cache -> cache.evictions.sum());
    }

    @Override
    protected long putCount() {
        return read(cache -> cache.puts.sum());
    }

    @Override
    protected void bindImplementationSpecificMetrics(MeterRegistry registry) {}

    /** The binder holds the cache weakly. */
    private long read(ToLongFunction<CacheStatistics> figure) {
        CacheStatistics statistics = getCache();
        return statistics == null ? 0 : figure.applyAsLong(statistics);
    }
}
