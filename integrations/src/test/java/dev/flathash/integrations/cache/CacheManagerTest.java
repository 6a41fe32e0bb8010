package dev.flathash.integrations.cache;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.testsupport.Cleanup;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.NotSerializableException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What an application sees of {@code @Cacheable}. */
class CacheManagerTest extends CacheContract {

    @Test
    void aValueAndNullAreLoadedOnceAndExpire() {
        assertThat(List.of(books.find(1, this::load), books.findOnce(1, this::load)))
                .containsOnly(new Book(1));
        assertThat(books.findOnce(2, () -> null)).isNull();
        assertThat(books.find(2, this::load)).isNull();
        caches.getCache("near").put(1, "one");

        assertThat((Long) call("PTTL", KEY)).isBetween(540_000L, 600_000L);
        assertThat((Long) call("PTTL", "cacheable:near:1")).isBetween(3_540_000L, 3_600_000L);
        assertThat(application.getBean(HashContext.class).keyspaces().all())
                .as("what the report samples")
                .map(Keyspace::name)
                .containsExactly("lock:cacheable");
    }

    @Test
    void storedFormat() {
        assertThatIllegalStateException().isThrownBy(() -> books.find(1, CacheContract::fail));
        byte[] load = stored(KEY);
        assertThat((Long) call("PTTL", KEY)).isBetween(240_000L, 300_000L);
        books.find(1, () -> "a");
        byte[] value = stored(KEY);
        books.save(2, null);
        books.evict(3);
        caches.getCache("a:b {c}").clear();

        assertThat(load).hasSize(9).startsWith('L');
        load[0] = 'V';
        assertThat(value).hasSize(17).startsWith(load).endsWith(0xAC, 0xED, 0, 5, 0x74, 0, 1, 'a');
        assertThat(stored("cacheable:books:2")).hasSize(9).startsWith('N');
        assertThat((Long) call("PTTL", "{cacheable:books:3}evicted:cacheable:books:3"))
                .isBetween(1L, 10_000L);
        assertThat(call("GET", "{cacheable:a%3Ab+%7Bc%7D:}evicted:cacheable:a%3Ab+%7Bc%7D:"))
                .isEqualTo("1");
    }

    @Test
    void evictAndClearHaveTakenEffectWhenTheyReturn() {
        Cache other = caches.getCache("books:used");
        other.put(1, "kept");
        IntStream.range(0, 600).forEach(id -> books.save(id, "old"));

        books.evict(1);
        assertThat(List.of(find(1), find(1), find(2))).containsExactly(new Book(1), new Book(1), "old");

        books.clear();
        assertThat(IntStream.range(0, 600)).allMatch(id -> stored("cacheable:books:" + id) == null);
        assertThat(other.get(1, String.class)).isEqualTo("kept");
    }

    @Test
    void aLoadThatBeganBeforeAnEvictionIsNotStored() {
        for (Runnable eviction : List.<Runnable>of(() -> books.evict(1), books::clear)) {
            Supplier<Object> overtaken = () -> {
                elsewhere(eviction::run);
                return "stale";
            };
            List<Supplier<Object>> ways = List.of(
                    () -> books.find(1, overtaken),
                    () -> books.findOnce(1, overtaken),
                    () -> books.findLater(1, () -> completedFuture(overtaken.get()))
                            .join(),
                    () -> books.findLaterOnce(1, () -> completedFuture(overtaken.get()))
                            .join());
            for (Supplier<Object> way : ways) {
                assertThat(way.get()).isEqualTo("stale");
                assertThat(stored(KEY)).isNull();
            }
        }
    }

    @Test
    void aLaterMissLendsItsTokenToNoEarlierLoad() {
        books.find(1, () -> {
            books.evict(1);
            elsewhere(() -> caches.getCache("books").get(1));
            return "stale";
        });
        assertThat(find(1)).isEqualTo(new Book(1));

        CompletableFuture<Object> early = new CompletableFuture<>();
        CompletableFuture<Object> late = new CompletableFuture<>();
        CompletableFuture<Object> first = begin(2, early);
        books.evict(2);
        CompletableFuture<Object> second = begin(2, late);
        late.complete("fresh");
        second.join();
        assertThat(cached(2)).isEqualTo("fresh");
        early.complete("stale");
        first.join();
        assertThat(find(2)).isNotEqualTo("stale");
    }

    @Test
    void theOuterOfTwoNestedLoadsIsGuardedToo() {
        Runnable inner = () -> find(1);
        Runnable eviction = () -> elsewhere(() -> books.evict(1));
        Runnable reload = () -> elsewhere(inner);
        for (List<Runnable> steps :
                List.of(List.of(inner, eviction), List.of(eviction, inner), List.of(eviction, reload, inner))) {
            books.evict(1);
            books.find(1, () -> {
                steps.forEach(Runnable::run);
                return "stale";
            });

            assertThat(cached(1)).isNotEqualTo("stale");
        }
        assertThat(books.find(2, () -> "outer of " + find(2))).isEqualTo(cached(2));
    }

    @Test
    void aFuturesLoadDoesNotOverwriteAPut() {
        CompletableFuture<Object> value = new CompletableFuture<>();
        CompletableFuture<Object> load = begin(1, value);
        books.save(1, "saved");
        value.complete("stale");
        load.join();

        assertThat(cached(1)).isNotEqualTo("stale");
    }

    /** {@code -Dcache.rounds=20000} tries more. */
    @Test
    void whoeverHasEvictedReadsNoOlderValueAmongRacingLoads() {
        AtomicInteger row = new AtomicInteger();
        AtomicBoolean done = new AtomicBoolean();
        Supplier<Object> read = () -> {
            int value = row.get();
            Thread.yield();
            return value;
        };
        List<Supplier<Object>> ways = List.of(
                () -> books.find(1, read),
                () -> books.findOnce(1, read),
                () -> books.findLater(1, () -> completedFuture(read.get())).join(),
                () -> books.findLaterOnce(1, () -> completedFuture(read.get())).join());
        List<CompletableFuture<Void>> readers = ways.stream()
                .map(way -> CompletableFuture.runAsync(
                        () -> Stream.generate(way).anyMatch(value -> done.get()), task -> new Thread(task).start()))
                .toList();
        try {
            for (int round = 1; round <= Integer.getInteger("cache.rounds", 15); round++) {
                row.set(round);
                books.evict(1);
                assertThat(List.of(ways.get(0).get(), ways.get(2).get())).containsOnly(round);
            }
        } finally {
            done.set(true);
            readers.forEach(CompletableFuture::join);
        }
    }

    @Test
    void aPutIsStoredThoughAnEarlierMissStoredNothing() {
        assertThatIllegalStateException().isThrownBy(() -> books.find(1, CacheContract::fail));
        elsewhere(() -> books.save(1, "old"));
        books.save(1, "new");

        assertThat(cached(1)).isEqualTo("new");
    }

    @Test
    void aCacheThatTheApplicationKeepsGuardsEveryLoad() {
        Cache kept = caches.getCache("books");
        kept.get(1);
        kept.retrieve(2).join();
        books.clear();
        elsewhere(() -> kept.get(1));

        kept.put(1, "stale");
        elsewhere(() -> kept.put(2, "stale"));

        assertThat(Stream.of(1, 2).map(this::cached)).containsOnlyNulls();
    }

    @Test
    void aCacheThatTheApplicationKeepsStoresAPutAfterItsOwnEvictionOrAReset() {
        Cache kept = caches.getCache("books");
        kept.get(1);
        kept.get(2);
        kept.evict(1);
        kept.put(1, "first");
        assertThat(cached(1)).isEqualTo("first");

        startEmpty();
        kept.put(2, "second");
        assertThat(cached(2)).isEqualTo("second");
    }

    @Test
    void aPutAfterAHitIsStoredThoughItsThreadOnceMissed() {
        Cache attempts = caches.getCache("books");
        attempts.get(1);
        books.save(1, 1);

        attempts.put(1, attempts.get(1, Integer.class) + 1);

        assertThat(cached(1)).isEqualTo(2);
    }

    @Test
    void concurrentMissesWithSyncMakeOneLoad() {
        int callers = 40;
        ExecutorService threads = Executors.newFixedThreadPool(callers);
        Cleanup.AFTER_TEST.add(threads::shutdownNow);
        double missed = misses();
        Supplier<Object> slow = () -> {
            soon().until(() -> misses() == missed + 2 * callers);
            return load();
        };
        List<CompletableFuture<Object>> results = new ArrayList<>();
        for (int i = 0; i < callers; i++) {
            results.add(books.findLaterOnce(1, () -> CompletableFuture.supplyAsync(slow)));
            results.add(CompletableFuture.supplyAsync(() -> books.findOnce(1, slow), threads));
        }

        assertThat(results).map(CompletableFuture::join).containsOnly(new Book(1));
        assertThat(loads).hasValue(1);
    }

    @Test
    void aLoadThatFailsLetsTheNextCallerLoad() {
        assertThatIllegalStateException().isThrownBy(() -> books.findOnce(1, CacheContract::fail));
        assertThat(books.findLaterOnce(1, () -> failedFuture(new IllegalStateException())))
                .failsWithin(Duration.ofSeconds(5))
                .withThrowableThat()
                .withRootCauseInstanceOf(IllegalStateException.class);

        assertThat(books.findLaterOnce(1, () -> completedFuture(load())))
                .succeedsWithin(Duration.ofSeconds(5))
                .isEqualTo(new Book(1));
    }

    @Test
    void whatCannotBeReadIsAMissAndIsReplaced() {
        for (String stored : List.of("", "V1", "written by another program", "V12345678not serialized")) {
            call("SET", KEY, stored);
            Object loaded = find(1);

            assertThat(loaded).isInstanceOf(Book.class).isEqualTo(find(1));
        }
        assertThat(loads).hasValue(4);
    }

    @Test
    void whatCannotBeSerializedFailsWithTheCause() {
        Supplier<Object> nested = () -> new ArrayList<>(List.of(new Object()));

        Stream.<Runnable>of(() -> books.find(1, nested), () -> books.findOnce(1, nested))
                .forEach(way -> assertThatException()
                        .isThrownBy(way::run)
                        .withMessageContainingAll("java.lang.Object is not Serializable", "flathash.cache.serializer")
                        .withRootCauseInstanceOf(NotSerializableException.class));
    }

    @Test
    void aValueOverTheLimitOnlyDisplacesTheOldOne() {
        books.save(1, "old");
        books.save(1, new byte[16 * 1024 * 1024]);

        assertThat(stored(KEY)).isNull();
    }

    @Test
    void putIfAbsentKeepsAValueButNotAMiss() {
        Cache cache = caches.getCache("books");
        cache.get(1);

        assertThat(cache.putIfAbsent(1, null)).isNull();
        assertThat(cache.putIfAbsent(1, "second").get()).isNull();
        assertThat(cache.get(1).get()).isNull();
    }

    @Test
    void reactiveMethodsAreCachedFromAThreadThatMustNotBlock() {
        Mono<Object> mono = Mono.fromSupplier(this::load).subscribeOn(Schedulers.parallel());

        for (int i = 0; i < 2; i++) {
            assertThat(books.mono(1, mono).block()).isEqualTo(new Book(1));
            assertThat(books.flux(2, Flux.concat(mono, mono)).collectList().block())
                    .containsExactly(new Book(2), new Book(3));
        }
    }

    @Test
    void queuedWritesKeepTheirOrderAndNoReadPassesThem() {
        Cache cache = caches.getCache("near");
        for (int i = 0; i < 20; i++) {
            int round = i;
            cache.put(1, "old");
            cache.get(1);
            Mono.fromRunnable(() -> {
                        cache.put(1, "between");
                        cache.clear();
                        cache.put(1, round);
                    })
                    .subscribeOn(Schedulers.parallel())
                    .block();

            assertThat(((Cache.ValueWrapper) cache.retrieve(1).join()).get()).isEqualTo(round);
        }
    }

    @Test
    void aNearCacheFollowsOtherWritersAndSharesNothingMutable() {
        Cache cache = caches.getCache("near");
        cache.put(1, new ArrayList<>(List.of("a")));
        cache.put(2, Stream.of(new Book(2)).toList());
        cache.put(3, List.of(new ArrayList<>(List.of("a"))));
        if (backend.deployment() != null) {
            soon().until(() -> cache.get(2).get() == cache.get(2).get());
        }

        for (int i = 0; i < 3; i++) {
            assertThat(cache.get(1, List.class).remove(0)).isEqualTo("a");
            assertThat(((List<?>) cache.get(3, List.class).get(0)).remove(0)).isEqualTo("a");
        }
        call("UNLINK", "cacheable:near:2");
        soon().until(() -> cache.get(2) == null);
        cache.clear();
        assertThat(cache.get(1)).isNull();
    }

    @Test
    void aCacheThatIsOpenedLateHasMetersToo() {
        String name = UUID.randomUUID().toString();
        Cache cache = caches.getCache(name);
        IntStream.range(0, 3).forEach(i -> cache.get(1, this::load));
        cache.evict(1);

        assertThat(application.getBean(MeterRegistry.class).getMeters().stream()
                        .filter(meter -> name.equals(meter.getId().getTag("cache")))
                        .map(meter ->
                                meter.getId().getName() + " " + meter.getId().getTag("result") + " "
                                        + meter.measure().iterator().next().getValue()))
                .containsExactlyInAnyOrder(
                        "cache.gets hit 2.0", "cache.gets miss 1.0", "cache.puts null 1.0", "cache.evictions null 1.0");
    }

    /** Returns once the method has been called. */
    private CompletableFuture<Object> begin(long id, CompletableFuture<Object> value) {
        CountDownLatch called = new CountDownLatch(1);
        CompletableFuture<Object> result = books.findLater(id, () -> {
            called.countDown();
            return value;
        });
        soon().until(() -> called.getCount() == 0);
        return result;
    }
}
