package dev.flathash.internal.embedded;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.flathash.Expiry;
import dev.flathash.HashCache;
import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.Hashes;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.RateLimiter;
import dev.flathash.RequestIdReusedException;
import dev.flathash.StoreUnavailableException;
import dev.flathash.contract.Application;
import dev.flathash.contract.Parts;
import dev.flathash.engine.HashEngine;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Master;
import dev.flathash.internal.text.Utf8;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.StoppedClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.data.annotation.Id;

/**
 * Which calls wait for the disk, with the default settings. No call tells what is on the disk, so this reads the
 * journal's own count of records, and stops the background work that would force them meanwhile.
 */
class DurabilityTest {

    private static final Duration MINUTE = Duration.ofMinutes(1);

    private final SteppingClock clock = new SteppingClock();

    private HashEngine engine;
    private DirectFieldAccessor internals;
    private Hashes hashes;
    private HashRepository<User> users;

    @HashEntity("user")
    record User(@Id long id, long points) {}

    @HashEntity(value = "login", ttl = "1h", expiry = Expiry.AFTER_ACCESS)
    record Login(@Id long id, String owner) {}

    @HashEntity(value = "row", ttl = "1h")
    record Row(@Id long id, String name) {}

    @BeforeEach
    void open(@TempDir Path directory) throws Exception {
        engine = HashEngine.builder().clock(clock).directory(directory).build();
        internals = new DirectFieldAccessor(engine);
        closeInternal("engine.tasks");
        hashes = new Application(new EmbeddedBackend(engine)).hashes();
        users = hashes.repository(User.class);
    }

    @AfterEach
    void close() throws Exception {
        ((AutoCloseable) hashes).close();
        engine.close();
    }

    @Test
    void aWriteIsOnTheDiskWhenItReturns() {
        assertWaits(() -> users.save(new User(1, 0)));
        assertWaits(() -> users.increment(1L, User::points, 1));
        assertWaits(() -> users.update(1L, update -> update.set(User::points).to(5L)));
        assertWaits(() -> users.expire(1L, MINUTE));
        assertWaits(() -> hashes.atomically(write -> write.once("request").increment(User.class, 1L, User::points, 1)));
        assertWaits(() -> users.deleteById(1L));
        assertWaits(() -> hashes.counters("cart", String.class).increment(1, "pear", 1));
        assertWaits(() -> engine.execute("SET", "direct", "1"));
    }

    @Test
    void aBatchWaitsOnce() {
        users.saveAll(List.of(new User(1, 0), new User(2, 0)));
        List<User> batch =
                LongStream.range(0, 200).mapToObj(id -> new User(id, 1)).toList();
        Set<Long> forcedMeanwhile = new HashSet<>();
        long before = forced();
        clock.onRead = () -> forcedMeanwhile.add(forced());

        assertWaits(() -> users.saveAll(batch));

        assertThat(forced()).isGreaterThan(before + 1);
        assertThat(forcedMeanwhile).containsExactly(before);
    }

    @Test
    void aWriteThatFindsItsWorkDoneWaitsForTheWriteThatDidIt() {
        users.save(new User(1, 0));
        engine.executeNoSync(Master.command("DEL", "user:1").words());

        users.deleteById(1L);

        assertThat(forced()).isEqualTo(written());
    }

    @Test
    void aRepeatThatOnlyLooksUpItsReceiptWaitsToo() {
        hashes.atomically(write -> write.once("request").insert(new Row(1, "Ada")));
        engine.executeNoSync(Master.command("SET", "later", "1").words());
        Row tooLongToSend = new Row(1, "x".repeat(100));

        assertThatThrownBy(
                        () -> hashes.atomically(write -> write.once("request").insert(tooLongToSend)))
                .isInstanceOf(RequestIdReusedException.class);

        assertThat(forced()).isEqualTo(written());
    }

    @Test
    void aPermitDoesNotWaitButAResetDoes() {
        RateLimiter window = hashes.fixedWindow("window", 10, MINUTE);
        RateLimiter bucket = hashes.tokenBucket("bucket", RateLimiter.Rate.of(10, MINUTE));

        assertDoesNotWait(() -> window.tryAcquire(1));
        assertDoesNotWait(() -> bucket.tryAcquire(1));
        assertWaits(() -> window.reset(1));
    }

    @Test
    void aLockDoesNotWait() {
        assertDoesNotWait(() -> hashes.locks("order", MINUTE).acquire(1, MINUTE).close());
    }

    @Test
    void aRenewalDoesNotWait() {
        HashRepository<Login> logins = hashes.repository(Login.class);
        logins.save(new Login(1, "Ada"));

        assertDoesNotWait(() -> logins.findById(1L));
        assertDoesNotWait(() -> logins.findAllById(List.of(1L, 2L)));
    }

    @Test
    void aCachesLeaseAndFillDoNotWaitButItsEvictionDoes() {
        HashCache<Long, Row> rows =
                hashes.cache(Long.class, Row.class, id -> id == 1 ? Optional.of(new Row(1, "Ada")) : Optional.empty());

        assertDoesNotWait(() -> rows.get(1L));
        assertThat(engine.execute("HGET", "row:1", "name")).isEqualTo("Ada");
        assertDoesNotWait(() -> rows.get(2L));
        assertWaits(() -> rows.evict(1L));
    }

    @Test
    void aSweepDoesNotWait() {
        HashStore store = Parts.store(new EmbeddedBackend(engine));
        engine.execute("ZADD", "shard", "0", "dead");

        assertDoesNotWait(() -> store.run(
                Bundle.script("index-remove").call(Utf8.encode("shard")).with(Utf8.encode("dead"))));
    }

    @Matrix
    @Test
    void whatDoesNotWaitIsForcedInTheBackground(@TempDir Path other) {
        try (HashEngine running = HashEngine.builder().directory(other).build()) {
            internals = new DirectFieldAccessor(running);

            running.executeNoSync(Master.command("SET", "a", "1").words());

            await().until(() -> forced() == 1);
        }
    }

    @Test
    void aWriteThatCannotBeForcedHasAnUnknownOutcomeAndTheNextIsRefused() throws Exception {
        closeInternal("engine.storage.journal.file.channel");

        assertThatThrownBy(() -> users.save(new User(1, 0))).isInstanceOf(OutcomeUnknownException.class);
        assertThatThrownBy(() -> users.save(new User(2, 0))).isInstanceOf(StoreUnavailableException.class);
        assertThat(users.findById(1L)).isPresent();
    }

    private void assertWaits(Runnable call) {
        long before = written();
        call.run();
        assertThat(forced()).isEqualTo(written()).isGreaterThan(before);
    }

    private void assertDoesNotWait(Runnable call) {
        long written = written();
        long forced = forced();
        call.run();
        assertThat(written()).isGreaterThan(written);
        assertThat(forced()).isEqualTo(forced);
    }

    private long written() {
        return (Long) internals.getPropertyValue("engine.storage.journal.appended");
    }

    private long forced() {
        return (Long) internals.getPropertyValue("engine.storage.journal.synced");
    }

    private void closeInternal(String path) throws Exception {
        ((AutoCloseable) internals.getPropertyValue(path)).close();
    }

    /** Each command reads the clock once, and finds it a millisecond later. */
    private static final class SteppingClock extends StoppedClock {

        private Runnable onRead = () -> {};

        @Override
        public synchronized Instant instant() {
            onRead.run();
            advanceMillis(1);
            return super.instant();
        }
    }
}
