package dev.flathash.near;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.flathash.HashRepository;
import dev.flathash.contract.Application;
import dev.flathash.contract.Contract;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.telemetry.CacheStatistics;
import java.time.Duration;

/** The engine keeps no copies, and must give the same answers as a Redis that does. */
abstract class NearCacheContract extends Contract {

    DefaultHashes open(Application instance) {
        return (DefaultHashes) instance.hashes();
    }

    /** Makes {@link #application} one that never hears from Redis, as if each report were still on its way. */
    DefaultHashes withoutReports() {
        application = new Application(new DeafBackend(store.backend()));
        return open(application);
    }

    boolean keepsCopies() {
        return store.backend().name().equals("redis");
    }

    /** Reads an entity until it comes from the JVM. */
    void hold(HashRepository<?> repository, String keyspace, Object id) {
        CacheStatistics cache = application.nearCache(keyspace);
        assertThat(cache != null).isEqualTo(keepsCopies());
        await().pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(1)).until(() -> {
            long hits = cache == null ? 0 : cache.hits.sum();
            assertThat(repository.findById(id)).isPresent();
            return cache == null || cache.hits.sum() > hits;
        });
    }
}
