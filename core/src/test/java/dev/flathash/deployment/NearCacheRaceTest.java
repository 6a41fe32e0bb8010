package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.flathash.deployment.NearShop.Price;
import dev.flathash.testsupport.Deployment;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.TestRedis;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A change that is reported while a fill is on its way must not be forgotten. */
class NearCacheRaceTest {

    private static final List<Long> IDS = LongStream.rangeClosed(1, 50).boxed().toList();

    @Test
    void fillsThatRaceWritesLeaveNothingStale() {
        race(Deployment.DEFAULT.redis(), 5_000);
    }

    @Matrix
    @ParameterizedTest
    @EnumSource(names = {"REDIS_8_8", "SENTINEL", "CLUSTER"})
    void manyFillsThatRaceWritesLeaveNothingStale(Deployment deployment) {
        race(deployment.redis(), Integer.getInteger("fills", 30_000));
    }

    /** Each round is checked before the next, whose writes would correct what it left stale. */
    private static void race(TestRedis redis, int fills) {
        redis.client().callOnMasters("FLUSHALL");
        Random random = new Random(7);
        ExecutorService writing = Executors.newSingleThreadExecutor();
        try (NearShop reader = new NearShop(Shop.on(redis));
                NearShop writer = new NearShop(Shop.on(redis))) {
            writer.prices.saveAll(priced(0));
            reader.hold(0);
            for (int round = 1; round <= fills / IDS.size(); round++) {
                List<Price> before = priced(-round);
                List<Price> after = priced(round);
                reader.prices.saveAll(before);
                long misses = reader.cache.misses.sum();
                long writersLead = random.nextInt(-300_000, 300_000);

                CompletableFuture<?> write = CompletableFuture.runAsync(
                        () -> {
                            LockSupport.parkNanos(-writersLead);
                            writer.prices.saveAll(after);
                        },
                        writing);
                LockSupport.parkNanos(writersLead);
                reader.prices.findAllById(IDS);
                write.join();

                assertThat(reader.cache.misses.sum() - misses).isEqualTo(IDS.size());
                NearShop.soon()
                        .untilAsserted(
                                () -> assertThat(reader.prices.findAllById(IDS)).isEqualTo(after));
            }
            assertThat(reader.cache.puts.sum()).isGreaterThan(fills / 2);
        } finally {
            writing.shutdownNow();
        }
    }

    private static List<Price> priced(long cents) {
        return IDS.stream().map(id -> new Price(id, cents)).toList();
    }
}
