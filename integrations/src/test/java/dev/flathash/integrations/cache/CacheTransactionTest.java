package dev.flathash.integrations.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

class CacheTransactionTest extends CacheContract {

    private static final TransactionTemplate TRANSACTIONS =
            new TransactionTemplate(new JdbcTransactionManager(new DriverManagerDataSource("jdbc:h2:mem:")));

    @Test
    void aTransactionKeepsItsValuesToItselfUntilItCommits() {
        books.save(3, "old");
        Consumer<TransactionStatus> work = status -> {
            books.find(1, () -> "found");
            books.findOnce(2, () -> "once");
            books.save(3, "saved");
            assertThat(List.of(find(1), find(2), find(3))).containsExactly("found", "once", "saved");
            elsewhere(() -> assertThat(Stream.of(1, 2, 3).map(this::cached)).containsExactly(null, null, "old"));
        };

        TRANSACTIONS.executeWithoutResult(work.andThen(TransactionStatus::setRollbackOnly));
        TRANSACTIONS.executeWithoutResult(work);

        assertThat(Stream.of(1, 2, 3).map(this::cached)).containsExactly("found", "once", "saved");
    }

    @Test
    void withSyncOthersWaitForTheCommit() {
        double missed = misses();
        CompletableFuture<Object> waiting = TRANSACTIONS.execute(status -> {
            books.findOnce(1, this::load);
            CompletableFuture<Object> other = CompletableFuture.supplyAsync(() -> books.findOnce(1, this::load));
            soon().until(() -> misses() == missed + 2);
            return other;
        });

        assertThat(waiting.join()).isEqualTo(new Book(1));
    }

    @Test
    void anEvictionIsRepeatedAfterTheCommit() {
        for (Runnable eviction : List.<Runnable>of(() -> books.evict(1), books::clear)) {
            TRANSACTIONS.executeWithoutResult(status -> {
                books.save(1, "dropped");
                eviction.run();
                elsewhere(() -> books.find(1, () -> "before the commit"));
                assertThat(books.find(1, () -> "own")).isEqualTo("own");
            });

            assertThat(stored(KEY)).isNull();
        }
    }

    @Test
    void aTransactionStoresNothingThatWasEvictedLately() {
        for (Runnable eviction : List.<Runnable>of(() -> books.evict(1), books::clear)) {
            startEmpty();
            TRANSACTIONS.executeWithoutResult(status -> {
                elsewhere(eviction);
                books.findOnce(1, () -> "from an old snapshot");
            });
            TRANSACTIONS.executeWithoutResult(status -> books.save(1, "saved"));

            assertThat(cached(1)).isNull();
        }
    }

    @Test
    void aPutThatIsNotStoredStillOvertakesALoad() {
        books.evict(1);
        books.find(1, () -> {
            elsewhere(() -> TRANSACTIONS.executeWithoutResult(status -> books.save(1, "saved")));
            return "stale";
        });

        assertThat(cached(1)).isNull();
    }

    @Test
    void aPutInsideALoadOvertakesOtherLoads() {
        books.find(1, () -> {
            elsewhere(() -> TRANSACTIONS.executeWithoutResult(status -> books.find(1, () -> books.save(1, "created"))));
            return "stale";
        });

        assertThat(cached(1)).isNotEqualTo("stale");
    }

    @Test
    void aTransactionStoresNothingThatWasEvictedWhileItWaitedForItsTurn() {
        double missed = misses();
        Supplier<Object> slow = () -> {
            call("UNLINK", "{%1$s}evicted:%1$s".formatted(KEY));
            return "from an old snapshot";
        };
        CompletableFuture<Object> waiting = new CompletableFuture<>();
        books.findOnce(1, () -> {
            waiting.completeAsync(() -> TRANSACTIONS.execute(status -> books.findOnce(1, slow)));
            soon().until(() -> misses() == missed + 2);
            books.evict(1);
            return "stale";
        });

        assertThat(waiting.join()).isEqualTo("from an old snapshot");
        assertThat(cached(1)).isNull();
    }

    @Test
    void aValueIsNotStoredAfterARollbackToASavepoint() {
        TRANSACTIONS.executeWithoutResult(status -> {
            Object savepoint = status.createSavepoint();
            books.save(1, "undone");
            status.rollbackToSavepoint(savepoint);
            assertThat(cached(1)).isNull();
        });

        assertThat(cached(1)).isNull();
    }
}
