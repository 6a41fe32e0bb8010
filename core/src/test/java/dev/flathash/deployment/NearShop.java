package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.NearCache;
import dev.flathash.StoreUnavailableException;
import dev.flathash.internal.telemetry.CacheStatistics;
import dev.flathash.testsupport.RespClient;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.springframework.data.annotation.Id;

/** An application with a near cache of prices. */
final class NearShop implements AutoCloseable {

    /** The manual's bound on the age of a stale copy. */
    private static final Duration BOUND = Duration.ofSeconds(3);

    final HashRepository<Price> prices;
    final CacheStatistics cache;
    private final Shop shop;

    NearShop(Shop shop) {
        this.shop = shop;
        this.prices = shop.hashes.repository(Price.class);
        this.cache = shop.application.nearCache("price");
    }

    static ConditionFactory soon() {
        return await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(1))
                .atMost(Duration.ofSeconds(30))
                .ignoreException(StoreUnavailableException.class);
    }

    /** The cents of the first price, or -1 if there is none. */
    long cents() {
        return prices.findById(1L).map(Price::cents).orElse(-1L);
    }

    /** Reads until this price comes from the JVM. */
    void hold(long cents) {
        soon().until(() -> {
            long hits = cache.hits.sum();
            return cents() == cents && cache.hits.sum() > hits;
        });
    }

    /** Reads until a change that was just made shows. No read that begins after the bound may miss it. */
    void assertCatchesUpWith(long cents) {
        long changedAt = System.nanoTime();
        soon().until(() -> {
            Duration age = Duration.ofNanos(System.nanoTime() - changedAt);
            boolean current = cents() == cents;
            assertThat(current || age.compareTo(BOUND) < 0)
                    .as("Current after %s", age)
                    .isTrue();
            return current;
        });
    }

    /** Changes the price from outside, and asserts that this shows, and that copies are kept and ended afterwards. */
    void assertFollows(RespClient operator) {
        for (long cents = 2; cents <= 3; cents++) {
            operator.call("HSET", "price:1", "id", 1, "cents", cents);
            assertCatchesUpWith(cents);
            hold(cents);
        }
    }

    @Override
    public void close() {
        shop.close();
    }

    @HashEntity("price")
    @NearCache
    record Price(@Id long id, long cents) {}
}
