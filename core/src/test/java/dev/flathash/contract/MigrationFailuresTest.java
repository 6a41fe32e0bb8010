package dev.flathash.contract;

import static dev.flathash.internal.migrate.Phase.READ_NEW;
import static dev.flathash.internal.migrate.Phase.WRITE_BOTH;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import dev.flathash.BatchWriteException;
import dev.flathash.BatchWriteException.Outcome;
import dev.flathash.HashRepository;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.store.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.dao.ConcurrencyFailureException;

/** When a batch goes on during a migration, and when it stops. */
class MigrationFailuresTest extends MigrationContract {

    @Test
    void anEntityWhoseCopiesCannotBeReadIsRefusedAlone() {
        store.call("SET", "old:1", "{broken");
        store.call("SET", "user:2", "no hash");
        HashRepository<User> users = instance(WRITE_BOTH).repository();

        BatchWriteException failure = catchThrowableOfType(BatchWriteException.class, () -> users.saveAll(users(150)));

        assertThat(failure.results())
                .filteredOn(result -> result.outcome() != Outcome.WRITTEN)
                .allMatch(result -> result.outcome() == Outcome.REFUSED)
                .extracting(BatchWriteException.Result::id)
                .containsExactly(1L, 2L);
        assertThat(List.of(old(0), old(149))).containsExactly(User.named(0, "Ada"), User.named(149, "Ada"));
        assertThat(store.call("GET", "old:1")).isEqualTo("{broken");
    }

    @Test
    void anOutageAnywhereEndsTheBatchAndEachOutcomeIsTrue() {
        instance(READ_NEW).repository().saveAll(users(2));
        BatchWriteException failure;
        int trips = 0;
        do {
            store.callEverywhere("FLUSHALL");
            CountingBackend backend = new CountingBackend(store.backend());
            HashRepository<User> users = instance(new Application(backend), User.class, "old", READ_NEW, JSON)
                    .repository();
            backend.failAfter(trips++, new Failure.NotSent(new IOException("gone")));

            failure = catchThrowableOfType(BatchWriteException.class, () -> users.saveAll(users(101)));

            List<String> keys = store.keys();
            for (BatchWriteException.Result result :
                    failure == null ? List.<BatchWriteException.Result>of() : failure.results()) {
                List<String> copies = List.of("user:" + result.id(), "old:" + result.id());
                switch (result.outcome()) {
                    case WRITTEN -> assertThat(keys).containsAll(copies);
                    case NOT_SENT -> assertThat(keys).noneMatch(copies::contains);
                    default -> assertThat(result.outcome()).isEqualTo(Outcome.UNKNOWN);
                }
            }
        } while (failure != null);
        assertThat(trips).isGreaterThan(10);
    }

    @Test
    void aBatchWaitsForAnEntityThatIsLockedAndWritesTheOthersFirst() {
        store.call("SET", "migration:user:1", "another instance", "PX", 600_000);
        HashRepository<User> users = instance(WRITE_BOTH).repository();

        concurrently(2, thread -> {
            if (thread == 0) {
                return users.saveAll(users(3));
            }
            await().atMost(Duration.ofSeconds(12)).until(() -> old(2) != null);
            assertThat(old(1)).isNull();
            return store.call("DEL", "migration:user:1");
        });

        assertThat(old(1)).isEqualTo(User.named(1, "Ada"));
    }

    @Test
    void aCopyThatAnotherProgramKeepsOvertakingIsGivenUpAndNothingIsLost() {
        storeOld(User.named(1, "Ada"));
        AtomicInteger marks = new AtomicInteger();
        Backend overtaken = new ForwardingBackend(store.backend()) {
            @Override
            public List<Object> sendAll(List<Command> commands) {
                store.call("HSET", "user:1", "@old", marks.incrementAndGet());
                return super.sendAll(commands);
            }
        };
        HashRepository<User> users = instance(new Application(overtaken), User.class, "old", READ_NEW, JSON)
                .repository();

        assertThatExceptionOfType(ConcurrencyFailureException.class)
                .isThrownBy(() -> users.update(1, u -> u.set(User::name).to("Bob")))
                .withMessageContaining("kept changing key 'user:1'");

        assertThat(instance(READ_NEW).repository().findById(1)).contains(User.named(1, "Ada"));
    }

    private static List<User> users(int count) {
        return LongStream.range(0, count).mapToObj(id -> User.named(id, "Ada")).toList();
    }
}
