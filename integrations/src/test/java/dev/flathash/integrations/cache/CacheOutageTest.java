package dev.flathash.integrations.cache;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.flathash.testsupport.Cleanup;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.cache.Cache;
import org.springframework.cache.CacheManager;
import org.springframework.context.ApplicationContext;
import org.springframework.dao.DataAccessException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

@Matrix
class CacheOutageTest {

    private final RedisServer redis = Cleanup.AFTER_TEST.add(ServerBuild.REDIS_8_8.start());
    private final ApplicationContext application =
            Cleanup.AFTER_TEST.add(Library.start(List.of(redis.propertyValues())));
    private final Library.Books books = application.getBean(Library.Books.class);

    @Test
    void aFullStoreServesHitsAndEvictsAndLetsMissesLoad() {
        books.save(1, "one");
        books.save(2, "two");
        assertThatIllegalStateException().isThrownBy(() -> books.find(3, CacheContract::fail));
        redis.client().call("CONFIG", "SET", "maxmemory", "1");

        books.evict(2);

        assertThat(books.find(1, () -> "loaded")).isEqualTo("one");
        assertThat(books.find(2, () -> "loaded")).isEqualTo("loaded");
        assertThat(books.findOnce(2, () -> "again")).isEqualTo("again");
        assertThat(books.findOnce(3, () -> "without a lock")).isEqualTo("without a lock");
    }

    /** Spring goes on like this if a {@code CacheErrorHandler} swallows the failure. */
    @Test
    void aLoadAfterAFailedReadIsNotStored() {
        Cache cache = application.getBean(CacheManager.class).getCache("books");
        redis.client().call("ACL", "SETUSER", "default", "-get");
        assertThatExceptionOfType(DataAccessException.class).isThrownBy(() -> cache.get(1));
        redis.client().call("ACL", "SETUSER", "default", "+get");

        books.evict(1);
        cache.put(1, "stale");

        assertThat(books.find(1, () -> "loaded")).isEqualTo("loaded");
    }

    @Test
    void aFailedEvictionOrPutIsMadeUpForAndMeanwhileTheKeyIsAMiss() {
        List.of(1, 2).forEach(id -> books.save(id, "old"));
        redis.client().call("REPLICAOF", "127.0.0.1", redis.port());

        assertThatExceptionOfType(DataAccessException.class).isThrownBy(() -> books.evict(1));
        assertThatExceptionOfType(DataAccessException.class).isThrownBy(() -> books.save(2, "new"));

        assertThat(List.of(1, 2)).allMatch(id -> books.find(id, () -> "loaded").equals("loaded"));
        redis.client().call("REPLICAOF", "NO", "ONE");
        await().until(() -> redis.client().keys("cacheable:*").isEmpty());
    }

    @Test
    void aThreadThatMustNotBlockDoesNotWaitForTheStore() {
        books.save(1, "old");
        redis.client().call("CLIENT", "PAUSE", 60_000, "WRITE");

        Mono.fromRunnable(() -> books.evict(1))
                .subscribeOn(Schedulers.parallel())
                .block(Duration.ofSeconds(5));
        var read = books.mono(1, Mono.just("loaded")).toFuture();
        redis.client().call("CLIENT", "UNPAUSE");

        assertThat(read.join()).isEqualTo("loaded");
    }
}
