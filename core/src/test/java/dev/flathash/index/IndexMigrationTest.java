package dev.flathash.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.HashEntity;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.contract.Jobs;
import dev.flathash.contract.Parts;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.internal.repository.HashRepositoryFactory;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;
import org.springframework.data.repository.CrudRepository;
import tools.jackson.databind.json.JsonMapper;

/** A type that moves in from JSON strings keeps its indexes in every phase. */
class IndexMigrationTest extends IndexContract {

    @BeforeEach
    void storeOldDocuments() {
        storeOld(Customer.of(1, 1, 10));
        storeOld(Customer.of(2, 1, 20));
    }

    @Test
    void queriesAreRefusedUntilTheBackfillAndThenFindWhatEachPhaseWrote() {
        HashRepository<Customer> both = in(Phase.WRITE_BOTH).hashes().repository(Customer.class);
        both.save(Customer.of(3, 1, 30));
        both.increment(1, Customer::points, 15);
        assertThatExceptionOfType(InvalidDataAccessApiUsageException.class)
                .isThrownBy(() -> both.where(Customer::shopId).isEqualTo(1L).list())
                .withMessageContaining("Complete the backfill");

        HashRepository<Customer> customers = backfilled().hashes().repository(Customer.class);

        assertThat(ids(customers.where(Customer::points).any().list())).containsExactly(2L, 1L, 3L);
        assertThat(members("\\w+")).isEqualTo(12);
        assertThatThrownBy(() -> customers.save(Customer.withEmail(4, "2@example.com")))
                .isInstanceOf(DuplicateKeyException.class);
        assertThat(store.keys()).doesNotContain("old:4", "user:4");
    }

    @Test
    void queriesAreRefusedWhileTheBackfillLeavesAnEntityWithoutAHash() {
        store.call("SET", "old:3", "{broken");
        Instance started = in(Phase.READ_NEW);
        HashQuery<Customer> query = started.hashes()
                .repository(Customer.class)
                .where(Customer::shopId)
                .isEqualTo(1L);

        Jobs.completed(started.jobs().backfill(Customer.class));
        assertThatThrownBy(query::count).hasMessageContaining("cannot copy");

        store.call(
                "SET",
                "old:3",
                JsonMapper.shared().writeValueAsString(Customer.of(3, 1, 30)).replace("}", ",\"fax\":5}"));
        assertThat(Jobs.problems(started.jobs().backfill(Customer.class))).containsOnlyKeys("old:3");
        assertThat(query.count()).isEqualTo(3);
    }

    @Test
    void aQueryReturnsNothingThatTheOldApplicationHasChangedOrDeletedSinceTheBackfill() {
        HashRepository<Customer> customers = backfilled().hashes().repository(Customer.class);
        storeOld(Customer.of(1, 1, 500));
        store.call("DEL", "old:2");

        assertThat(customers.where(Customer::shopId).isEqualTo(1L).list()).containsExactly(Customer.of(1, 1, 500));
    }

    @Test
    void aRefusedDuplicateLeavesTheOldCopyAsItWas() {
        HashRepository<Customer> both = in(Phase.WRITE_BOTH).hashes().repository(Customer.class);
        both.save(Customer.of(1, 1, 10));
        Object before = store.call("GET", "old:2");

        assertThatThrownBy(() -> both.update(2, u -> u.set(Customer::email).to("1@example.com")))
                .isInstanceOf(DuplicateKeyException.class);
        assertThatThrownBy(() -> both.saveAll(List.of(Customer.withEmail(2, "1@example.com"))))
                .hasCauseInstanceOf(DuplicateKeyException.class);

        assertThat(store.call("GET", "old:2")).isEqualTo(before);
    }

    @Test
    void whatTheOldApplicationChangedMovesInTheIndexWhenItIsCopied() {
        in(Phase.WRITE_BOTH).hashes().repository(Customer.class).save(Customer.of(1, 1, 10));
        storeOld(Customer.of(1, 2, 10));

        HashRepository<Customer> customers = backfilled().hashes().repository(Customer.class);

        assertThat(ids(customers.where(Customer::shopId).isEqualTo(2L).list())).containsExactly(1L);
        assertThat(members("shopId")).isEqualTo(2);
    }

    @Test
    void oldDuplicatesAreAllCopiedAndAReindexReportsThem() {
        storeOld(Customer.withEmail(3, "2@EXAMPLE.com"));

        Instance backfilled = backfilled();

        assertThat(Jobs.problems(backfilled.jobs().reindex(Customer.class))).containsOnlyKeys("user:3");
        assertThat(store.keys()).contains("user:2", "user:3");
    }

    @Test
    void aDeleteByQueryRemovesTheOldCopyToo() {
        HashRepository<Customer> customers = backfilled().hashes().repository(Customer.class);

        assertThat(customers.where(Customer::points).atLeast(15L).delete()).isOne();

        assertThat(store.keys()).contains("old:1", "user:1").doesNotContain("old:2", "user:2");
        assertThat(members("\\w+")).isEqualTo(4);
    }

    @Test
    void queriesAreRefusedAgainOnceTheOldApplicationMayRun() {
        backfilled();
        HashQuery<Customer> query = in(Phase.WRITE_BOTH)
                .hashes()
                .repository(Customer.class)
                .where(Customer::shopId)
                .isEqualTo(1L);
        assertThat(query.count()).isEqualTo(2);

        store.call("DEL", "migration:user");
        store.call("DEL", "old:1");

        assertThatThrownBy(query::count).hasMessageContaining("Complete the backfill");
    }

    @Test
    void aScanForAllFindsAndDeletesTheEntitiesThatHaveNoHashYet() {
        instance = start(another(), Parts.plan(Plain.class, "old:<id>", Phase.READ_NEW, JsonMapper::shared));
        instance.hashes().repository(Plain.class).save(new Plain(3, null, 0, 0, null));
        HashQuery<Plain> every = queries(Plain.class).all();

        assertThat(every.list()).map(Plain::id).containsExactly(1L, 2L, 3L);
        assertThat(every.delete()).isEqualTo(3);
        assertThat(store.keys()).noneMatch(key -> key.startsWith("old:") || key.startsWith("user:"));
    }

    @HashEntity("draft")
    record Draft(@Id long id, @Version long version) {}

    interface Drafts extends CrudRepository<Draft, Long> {}

    @ParameterizedTest
    @EnumSource(names = {"WRITE_BOTH", "READ_NEW"})
    void aDeleteOfAnEntityChecksTheVersionOfTheOldCopyAndRemovesBoth(Phase phase) {
        Instance started = start(another(), Parts.plan(Draft.class, "text:<id>", phase, JsonMapper::shared));
        Drafts drafts = new HashRepositoryFactory(started.hashes()).getRepository(Drafts.class);
        Draft stale = drafts.save(new Draft(1, 0));
        store.call("SET", "text:1", "{\"id\":1,\"version\":5}");
        store.call("SET", "text:2", "{\"id\":2,\"version\":5}");

        assertThatThrownBy(() -> drafts.delete(stale)).isInstanceOf(OptimisticLockingFailureException.class);
        assertThat(store.keys()).contains("text:1");

        drafts.deleteAll(List.of(new Draft(1, 5), new Draft(2, 5)));
        assertThat(store.keys()).noneMatch(key -> key.startsWith("text:") || key.startsWith("draft:"));
    }

    private void storeOld(Customer customer) {
        store.call("SET", "old:" + customer.id(), JsonMapper.shared().writeValueAsString(customer));
    }

    private Instance in(Phase phase) {
        Instance started = start(another(), Parts.plan(Customer.class, "old:<id>", phase, JsonMapper::shared));
        started.hashes().repository(Customer.class);
        return started;
    }

    private Instance backfilled() {
        Instance started = in(Phase.READ_NEW);
        assertThat(Jobs.problems(started.jobs().backfill(Customer.class))).isEmpty();
        return started;
    }
}
