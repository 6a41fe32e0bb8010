package dev.flathash.alias;

import static dev.flathash.contract.Jobs.counts;
import static dev.flathash.contract.Jobs.problems;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.flathash.AtomicWrite;
import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import dev.flathash.HashField;
import dev.flathash.HashIndex;
import dev.flathash.HashRepository;
import dev.flathash.Hashes;
import dev.flathash.Overflow;
import dev.flathash.Update;
import dev.flathash.contract.Application;
import dev.flathash.contract.Contract;
import dev.flathash.contract.CountingBackend;
import dev.flathash.contract.ForwardingBackend;
import dev.flathash.contract.OnEveryRelease;
import dev.flathash.contract.Parts;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.Command;
import dev.flathash.internal.text.Utf8;
import dev.flathash.migrate.HashJobs;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;

/** A stored marker is followed after its property has lost the annotation. */
@OnEveryRelease
class FormerOverflowTest extends Contract {

    private static final String LONG = "x".repeat(65);
    private static final String STRING = "{user:1}:bio";
    private static final User ADA = new User(1, 0, LONG);

    @HashEntity("user")
    record Old(@Id long id, long points, @Overflow String bio) {}

    @HashEntity("user")
    record User(@Id long id, long points, String bio) {}

    @HashEntity(value = "user", ttl = "1h", expiry = Expiry.AFTER_ACCESS)
    record Renewed(@Id long id, long points, String bio) {}

    @HashEntity(value = "user", maxValueBytes = 100)
    record Roomy(@Id long id, long points, String bio) {}

    @HashEntity("user")
    record Renamed(
            @Id long id,
            long points,
            @HashField(value = "b", aliases = "bio") String bio) {}

    @HashEntity("user")
    record Indexed(@Id long id, long points, @HashIndex String bio) {}

    @HashEntity(value = "user", ttl = "1h")
    record Everything(
            @Id long id,
            @Version long version,
            @HashIndex(HashIndex.Kind.UNIQUE) String bio) {}

    @HashEntity("page")
    record OldPage(
            @Id long id, @Overflow String title, @Overflow String text) {}

    @HashEntity("page")
    record Page(@Id long id, String title, String text) {}

    @HashEntity("author")
    record Author(@Id String id, String name, @Overflow String bio) {}

    @HashEntity("reader")
    record Reader(@Id String id, String bio) {}

    private HashRepository<User> users;
    private HashRepository<Old> old;

    @BeforeEach
    void storeALongValue() {
        users = hashes.repository(User.class);
        old = another().hashes().repository(Old.class);
        old.save(new Old(1, 0, LONG));
    }

    @Test
    void everyReadFollowsIt() {
        users.save(new User(2, 0, "short"));

        assertThat(users.findById(1)).contains(ADA);
        assertThat(users.findAllById(List.of(2, 3, 1))).containsExactly(new User(2, 0, "short"), ADA);
        assertThat(users.scan()).contains(ADA).hasSize(2);
        assertThat(users.get(1, User::bio)).contains(LONG);
        assertThat(another().hashes().repository(Renamed.class).findById(1)).contains(new Renamed(1, 0, LONG));
        assertThat(another()
                        .hashes()
                        .repository(Indexed.class)
                        .where(Indexed::bio)
                        .isEqualTo(LONG)
                        .count())
                .isOne();
    }

    @Test
    void aWriteOfThePropertyAndEveryDeleteRemoveTheString() {
        Map<Runnable, Map<String, String>> writes = Map.of(
                () -> users.save(new User(1, 0, "short")), Map.of("id", "1", "points", "0", "bio", "short"),
                () -> users.save(ADA), Map.of("id", "1", "points", "0", "bio", LONG),
                () -> users.saveAll(List.of(new User(1, 0, null))), Map.of("id", "1", "points", "0"),
                () -> users.update(1, u -> u.unset(User::bio)), Map.of("id", "1", "points", "0"),
                () -> users.saveAll(List.of(new User(1, 0, "short"))), Map.of("id", "1", "points", "0", "bio", "short"),
                () -> users.update(1, u -> u.set(User::bio).to("short")),
                        Map.of("id", "1", "points", "0", "bio", "short"),
                () -> hashes.atomically(w -> w.save(new User(1, 0, "short"))),
                        Map.of("id", "1", "points", "0", "bio", "short"),
                () -> users.deleteById(1), Map.of(),
                () -> users.deleteAllById(List.of(2, 1)), Map.of(),
                () -> hashes.atomically(w -> w.delete(User.class, 1)), Map.of());

        writes.forEach((write, expected) -> {
            old.save(new Old(1, 0, LONG));
            write.run();
            assertThat(store.hash("user:1")).isEqualTo(expected);
            assertThat(store.keys()).doesNotContain(STRING);
        });
    }

    @Test
    void aWriteThatSetsOnePropertyAndRemovesAnotherLeavesNoStringOfEither() {
        HashRepository<OldPage> oldPages = another().hashes().repository(OldPage.class);
        HashRepository<Page> pages = hashes.repository(Page.class);
        Page page = new Page(1, null, "new");
        Consumer<Update<Page>> changes =
                u -> u.unset(Page::title).set(Page::text).to("new");

        for (OldPage stored :
                List.of(new OldPage(1, LONG, "old"), new OldPage(1, "old", LONG), new OldPage(1, LONG, LONG))) {
            for (Runnable write : List.<Runnable>of(
                    () -> pages.save(page),
                    () -> pages.saveAll(List.of(page)),
                    () -> pages.update(1, changes),
                    () -> hashes.atomically(w -> w.save(page)),
                    () -> hashes.atomically(w -> w.update(Page.class, 1, changes)))) {
                oldPages.save(stored);
                write.run();
                assertThat(store.hash("page:1")).isEqualTo(Map.of("id", "1", "text", "new"));
                assertThat(store.keys()).containsExactlyInAnyOrder("page:1", "user:1", STRING);
            }
        }
    }

    @Test
    void theCurrentMarkerOfOneTypeIsNotTakenForAFormerOneOfAnother() {
        CountingBackend backend = new CountingBackend(store.backend()).onThisThread();
        Hashes counted = new Application(backend).hashes();
        Consumer<AtomicWrite> both =
                w -> w.save(new Author("{s}1", "Ada", LONG)).save(new Reader("{s}2", "short"));
        counted.atomically(both);
        long trips = backend.tripCount();

        assertThat(counted.atomically(both).applied()).isTrue();

        assertThat(backend.tripCount()).isEqualTo(trips + 1);
    }

    @Test
    void aClassWithoutAliasesSendsNoMarkersWithAPlainSaveOrIncrement() {
        CountingBackend backend = new CountingBackend(store.backend()).onThisThread();
        HashRepository<User> counted = new Application(backend).hashes().repository(User.class);
        Supplier<List<String>> sent = () ->
                Stream.of(backend.lastTrip().get(0).words()).map(Utf8::decode).toList();

        counted.save(new User(2, 0, "short"));
        assertThat(sent.get()).contains("short").doesNotContain("bio@");
        counted.increment(2, User::points, 1);
        assertThat(sent.get()).contains("points").doesNotContain("bio@");
        counted.save(new User(2, 0, null));
        assertThat(sent.get()).contains("bio@");
    }

    @Test
    void aSaveWithAnIndexAVersionAndALifetimeSendsNoMarkersAndStillRemovesTheString() {
        store.call("HSET", "user:1", "version", 1);
        CountingBackend backend = new CountingBackend(store.backend()).onThisThread();
        HashRepository<Everything> counted = new Application(backend).hashes().repository(Everything.class);
        assertThat(counted.where(Everything::bio).isEqualTo(LONG).count()).isOne();

        Everything saved = counted.save(new Everything(1, 1, "short"));

        assertThat(saved.version()).isEqualTo(2);
        assertThat(store.hash("user:1")).containsEntry("bio", "short").doesNotContainKey("bio@");
        assertThat(store.keys()).doesNotContain(STRING);
        assertThat(counted.where(Everything::bio).isEqualTo("short").list()).containsExactly(saved);
        assertThat(counted.where(Everything::bio).isEqualTo(LONG).list()).isEmpty();
        counted.save(saved);
        assertThat(List.of(backend.lastTrip().get(0).words()))
                .contains(Utf8.encode("short"))
                .doesNotContain(Utf8.encode("bio@"));
    }

    @Test
    void aWriteOfAnotherPropertyLeavesTheHashCompact() {
        users.increment(1, User::points, 1);
        users.modify(1, user -> new User(1, user.points() + 1, user.bio()));

        assertThat(old.findById(1)).contains(new Old(1, 2, LONG));
        assertThat(store.isCompact("user:1")).isTrue();
    }

    @Test
    void theStringHasTheLifetimeOfItsHash() {
        HashRepository<Renewed> renewed = another().hashes().repository(Renewed.class);

        for (Runnable renewal :
                List.<Runnable>of(() -> renewed.findById(1), () -> renewed.increment(1, Renewed::points, 1))) {
            users.expire(1, Duration.ofMinutes(1));
            assertLifetime(STRING, Duration.ofMinutes(1));
            renewal.run();
            assertLifetime(STRING, Duration.ofHours(1));
        }
    }

    @Test
    void aLostStringIsAnErrorUntilThePropertyIsWritten() {
        store.call("DEL", STRING);

        assertThatExceptionOfType(DataRetrievalFailureException.class)
                .isThrownBy(() -> users.findById(1))
                .withMessageContainingAll("'bio'", "is gone");
        assertThat(users.get(1, User::points)).contains(0L);
        assertThat(problems(jobsOf(User.class).rewrite(User.class)).get("user:1"))
                .contains("is gone");
        users.update(1, u -> u.set(User::bio).to("short"));
        assertThat(users.findById(1)).contains(new User(1, 0, "short"));
    }

    @Test
    void aReadThatMeetsALostStringLetsTheEntityExpire() {
        HashRepository<Renewed> renewed = another().hashes().repository(Renewed.class);
        users.expire(1, Duration.ofMinutes(1));
        store.call("DEL", STRING);

        assertThatExceptionOfType(DataRetrievalFailureException.class).isThrownBy(() -> renewed.findById(1));

        assertLifetime("user:1", Duration.ofMinutes(1));
    }

    @Test
    void anIndexBuildHoldsFewStringsAtATime() {
        String large = "x".repeat(1_000_000);
        old.saveAll(
                LongStream.range(2, 12).mapToObj(id -> new Old(id, 0, large)).toList());
        LongAccumulator largestTrip = new LongAccumulator(Math::max, 0);
        Backend measuring = new ForwardingBackend(store.backend()) {
            @Override
            public List<Object> sendAll(List<Command> commands) {
                List<Object> replies = super.sendAll(commands);
                largestTrip.accumulate(bytesIn(replies));
                largestTrip.accumulate(bytesIn(commands.stream()
                        .map(command -> List.of(command.words()))
                        .toList()));
                return replies;
            }
        };

        try (DefaultHashes instance = Parts.hashes(new Application(measuring).context())) {
            assertThat(instance.repository(Indexed.class)
                            .where(Indexed::bio)
                            .isEqualTo(LONG)
                            .count())
                    .isOne();
        }

        assertThat(largestTrip.get()).isBetween(1_000_000L, Batches.MAX_BYTES + 1_000_000L);
    }

    private static long bytesIn(Object item) {
        if (item instanceof List<?> list) {
            return list.stream().mapToLong(FormerOverflowTest::bytesIn).sum();
        }
        return item instanceof byte[] bytes ? bytes.length : 0;
    }

    @Test
    void aFieldCountsBeforeItsMarkerAndOnlyAOneIsAMarker() {
        store.call("HSET", "user:1", "bio", "newer");
        store.call("HSET", "user:2", "id", 2, "bio@", "another program's");

        assertThat(users.findAllById(List.of(1, 2))).containsExactly(new User(1, 0, "newer"), new User(2, 0, null));
        users.saveAll(List.of(new User(1, 0, null), new User(2, 0, null)));
        assertThat(store.keys()).containsExactly("user:1", "user:2");
        assertThat(store.hash("user:2")).containsKey("bio@");
    }

    @Test
    void aRewriteMovesTheValueIntoTheHashOnceItFits() {
        assertThat(counts(jobsOf(User.class).rewrite(User.class))).containsExactly(1L, 0L, 0L);
        assertThat(counts(jobsOf(Roomy.class).rewrite(Roomy.class))).containsExactly(1L, 1L, 0L);

        assertThat(store.hash("user:1")).isEqualTo(Map.of("id", "1", "points", "0", "bio", LONG));
        assertThat(store.keys()).containsExactly("user:1");
    }

    @Test
    void aRewriteLeavesNoValueUnderAnAlias() {
        assertThat(counts(jobsOf(Renamed.class).rewrite(Renamed.class))).containsExactly(1L, 1L, 0L);

        assertThat(store.hash("user:1")).isEqualTo(Map.of("id", "1", "points", "0", "b", LONG));
        assertThat(store.keys()).containsExactly("user:1");
    }

    private HashJobs jobsOf(Class<?> type) {
        Parts.WithJobs instance = Parts.withJobs(another().context());
        instance.hashes().repository(type);
        return instance.jobs();
    }
}
