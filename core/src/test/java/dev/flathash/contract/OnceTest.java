package dev.flathash.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.flathash.AtomicWrite;
import dev.flathash.Bounds;
import dev.flathash.HashCounters;
import dev.flathash.HashEntity;
import dev.flathash.HashRepository;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.RequestIdReusedException;
import dev.flathash.StoreUnavailableException;
import dev.flathash.Update;
import dev.flathash.internal.store.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.PermissionDeniedDataAccessException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;

class OnceTest extends Contract {

    @HashEntity("account")
    record Account(@Id String id, long points, String name) {}

    @HashEntity("draft")
    static class Draft {
        @Id
        String id = "{s}1";

        @Version
        long version;
    }

    private static final String ADA = "{s}ada";
    private static final String BOB = "{s}bob";

    private CountingBackend backend;
    private HashRepository<Account> accounts;

    @BeforeEach
    void twoAccounts() {
        accounts = hashes.repository(Account.class);
        accounts.saveAll(List.of(new Account(ADA, 100, null), new Account(BOB, 0, null)));
        backend = new CountingBackend(store.backend());
        hashes = new Application(backend).hashes();
        hashes.atomically(write -> write.increment(Account.class, ADA, Account::points, 0));
    }

    private static AtomicWrite transfer(AtomicWrite write, long points) {
        return write.increment(Account.class, ADA, Account::points, -points, Bounds.atLeast(0))
                .increment(Account.class, BOB, Account::points, points);
    }

    private AtomicWrite.Result transfer(String request, long points) {
        return hashes.atomically(write -> transfer(write.once(request), points));
    }

    private List<Long> balances() {
        return accounts.findAllById(List.of(ADA, BOB)).stream()
                .map(Account::points)
                .toList();
    }

    private List<String> receipts() {
        return store.keys().stream().filter(key -> key.contains("receipt")).toList();
    }

    @Test
    void aRepeatGetsTheFirstOutcomeAndChangesNothing() {
        assertThat(transfer("r1", 30).replayed()).isFalse();
        transfer("r2", 5);

        hashes = another().hashes();
        AtomicWrite.Result again = transfer("r1", 30);

        assertThat(again.applied()).isTrue();
        assertThat(again.replayed()).isTrue();
        assertThat(List.of(again.value(0), again.value(1))).containsExactly(70L, 30L);
        assertThat(balances()).containsExactly(65L, 35L);
    }

    @Test
    void aRefusalIsRepeatedEvenWhenItsReasonHasGone() {
        transfer("poor", 101);
        accounts.deleteById(BOB);
        transfer("absent", 1);
        accounts.saveAll(List.of(new Account(ADA, 500, null), new Account(BOB, 0, null)));

        AtomicWrite.Result poor = transfer("poor", 101);
        AtomicWrite.Result absent = transfer("absent", 1);

        assertThat(poor).hasToString("refused at step 0: OUT_OF_BOUNDS (replayed)");
        assertThat(poor.value(0)).isEqualTo(100);
        assertThat(absent).hasToString("refused at step 1: ABSENT (replayed)");
        assertThat(balances()).containsExactly(500L, 0L);
    }

    @Test
    void otherKeysFieldsOrDeltasUnderTheSameIdThrow() {
        transfer("r1", 30);

        for (Consumer<AtomicWrite> other : List.<Consumer<AtomicWrite>>of(
                write -> transfer(write, 31),
                write -> transfer(write, 30).delete(Account.class, BOB),
                write -> write.increment(Account.class, ADA, Account::points, -30)
                        .increment(Account.class, "{s}eve", Account::points, 30))) {
            assertThatExceptionOfType(RequestIdReusedException.class)
                    .isThrownBy(() -> hashes.atomically(write -> other.accept(write.once("r1"))));
        }
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void aRepeatMaySetNoOtherValueAndNoOtherField() {
        Function<Consumer<Update<Account>>, AtomicWrite.Result> update =
                changes -> hashes.atomically(write -> write.once("r1").update(Account.class, ADA, changes));
        update.apply(changes -> changes.set(Account::name).to("first"));

        assertThat(update.apply(changes -> changes.set(Account::name).to("first"))
                        .replayed())
                .isTrue();
        for (Consumer<Update<Account>> other : List.<Consumer<Update<Account>>>of(
                changes -> changes.set(Account::name).to("x".repeat(100)),
                changes -> changes.unset(Account::name),
                changes -> changes.set(Account::points).to(1L))) {
            assertThatExceptionOfType(RequestIdReusedException.class).isThrownBy(() -> update.apply(other));
        }
        assertThat(accounts.findById(ADA)).contains(new Account(ADA, 100, "first"));
    }

    @Test
    void aLostReplyIsRetriedAndTheCallerSeesOneOutcome() {
        Draft draft = new Draft();
        backend.loseReplies(3);

        AtomicWrite.Result result =
                hashes.atomically(write -> transfer(write.once("r1"), 30).save(draft));

        assertThat(result).hasToString("applied");
        assertThat(result.value(1)).isEqualTo(30);
        assertThat(draft.version).isEqualTo(1);
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void withoutARequestIdALostReplyIsNotRetried() {
        backend.loseReplies(1);

        assertThatExceptionOfType(OutcomeUnknownException.class)
                .isThrownBy(() -> hashes.atomically(write -> transfer(write, 30)));
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void anOutageAfterALostReplyEndsAsUnknownAndALaterCallTells() {
        backend.timeout(Duration.ofMillis(50)).loseReplies(1);
        backend.afterNextTrip(() -> backend.down(true));

        assertThatExceptionOfType(OutcomeUnknownException.class).isThrownBy(() -> transfer("r1", 30));
        int trips = backend.tripCount();
        assertThatExceptionOfType(StoreUnavailableException.class).isThrownBy(() -> transfer("r2", 30));
        assertThat(backend.tripCount()).isEqualTo(trips + 1);

        backend.down(false);
        assertThat(transfer("r1", 30)).hasToString("applied (replayed)");
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void anErrorAfterALostReplyDoesNotPassTheWriteOffAsNotApplied() {
        backend.loseReplies(1);
        backend.failAfter(1, new Failure.Rejected("WRONGPASS invalid username-password pair"));

        assertThatExceptionOfType(OutcomeUnknownException.class)
                .isThrownBy(() -> transfer("r1", 30))
                .satisfies(unknown -> assertThat(unknown.getSuppressed())
                        .singleElement()
                        .isInstanceOf(PermissionDeniedDataAccessException.class));
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void aRepeatThatThrowsLeavesTheOutcomeOpenForALateCopy() {
        store.call("HSET", "account:" + BOB, "points", "many");
        backend.loseReplies(1);

        assertThatExceptionOfType(OutcomeUnknownException.class).isThrownBy(() -> transfer("r1", 30));

        store.call("HSET", "account:" + BOB, "points", "0");
        store.backend().sendAll(backend.lastTrip());
        assertThat(transfer("r1", 30)).hasToString("applied (replayed)");
    }

    @Test
    void aReusedIdIsToldAsThatAfterALostReplyToo() {
        transfer("r1", 30);
        backend.loseReplies(1);

        assertThatExceptionOfType(RequestIdReusedException.class).isThrownBy(() -> transfer("r1", 31));
    }

    @Test
    void noRepeatIsSentThatCouldOutliveItsReceipt() {
        backend.loseReplies(1);
        backend.afterNextTrip(() -> {
            store.letClockRun(Duration.ofMillis(20));
            await().pollDelay(Duration.ofMillis(20)).until(() -> true);
        });

        assertThatExceptionOfType(OutcomeUnknownException.class)
                .isThrownBy(() -> hashes.atomically(write -> transfer(write.once("r1", Duration.ofMillis(10)), 30)));
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void aLateCopyOfTheFirstAttemptChangesNothing() {
        backend.failAfter(0, new Failure.Unanswered(new IOException("held up")));
        backend.timeout(Duration.ZERO);
        assertThatExceptionOfType(OutcomeUnknownException.class).isThrownBy(() -> transfer("r1", 30));
        hashes = another().hashes();
        assertThat(transfer("r1", 30)).hasToString("applied");

        assertThat(store.backend().sendAll(backend.lastTrip())).noneMatch(Failure.class::isInstance);

        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void ofManyCallersWithOneRequestOneWritesAndAllAgree() {
        List<AtomicWrite.Result> results = concurrently(16, thread -> transfer("r1", 30));

        assertThat(results)
                .allMatch(result -> result.value(0) == 70)
                .filteredOn(result -> !result.replayed())
                .hasSize(1);
        assertThat(balances()).containsExactly(70L, 30L);
    }

    @Test
    void aReceiptExpiresAndThenTheRequestIsNew() {
        hashes.atomically(write -> transfer(write.once("r1", Duration.ofMillis(1)), 30));

        store.letClockRun(Duration.ofMillis(2));

        await().pollInSameThread()
                .pollInterval(Duration.ofMillis(2))
                .until(() -> !transfer("r1", 30).replayed());
        assertThat(transfer("r1", 30).replayed()).isTrue();
        assertThat(balances()).containsExactly(40L, 60L);
    }

    @Test
    void whatThrowsIsNotRecorded() {
        store.call("HSET", "account:" + BOB, "points", "many");
        assertThatExceptionOfType(DataRetrievalFailureException.class).isThrownBy(() -> transfer("r1", 30));
        store.call("HSET", "account:" + BOB, "points", "0");

        assertThat(transfer("r1", 30)).hasToString("applied");
    }

    @Test
    void aNumberThatOutgrowsTheValueLimitIsNotRecordedAsOutOfBounds() {
        hashes = another().warnMode().hashes();
        HashCounters<String> tiny = hashes.counters("tiny", String.class, options -> options.maxValueBytes(2));

        assertThat(hashes.atomically(write -> write.once("r1").increment(tiny, 1, "a", 100))
                        .value(0))
                .isEqualTo(100);
    }

    @Test
    void underAShortValueLimitTheCallersOwnBoundsAreStillRecorded() {
        HashCounters<String> tiny = hashes.counters(
                "tiny", String.class, options -> options.maxValueBytes(2).bounds(Bounds.atLeast(0)));
        Consumer<AtomicWrite> debit = write -> write.once("r1").increment(tiny, 1, "a", -5);

        assertThat(hashes.atomically(debit)).hasToString("refused at step 0: OUT_OF_BOUNDS");
        tiny.increment(1, "a", 10);

        assertThat(hashes.atomically(debit)).hasToString("refused at step 0: OUT_OF_BOUNDS (replayed)");
    }

    @Test
    void anyTextIsARequestIdAndAnyKeyCanHaveAReceipt() {
        for (String id : List.of("plain", "a}b", "{}", "a\nb*")) {
            accounts.save(new Account(id, 0, null));
            for (String request : List.of("{x}", "a\r\n", "é".repeat(1024))) {
                for (int time = 0; time < 2; time++) {
                    hashes.atomically(write -> write.once(request).increment(Account.class, id, Account::points, 1));
                }
            }
            assertThat(accounts.get(id, Account::points)).contains(3L);
        }
    }

    @Test
    void aReceiptIsStoredInThisFormat() {
        transfer("r1", 30);
        transfer("r2", 71);

        assertThat(store.call("GET", "{s}receipt:account:{s}ada:ImzmECjGLsCNX4UX6H3bdQ"))
                .asString()
                .matches("1Oulh6nl2WS8cTwrRa-9gw[0-9a-z]{1,8}:\\d{13}\nOK\n100\n0");
        assertThat(store.call("GET", "{s}receipt:account:{s}ada:1NkUWeDhpoqqchQaCUONYw"))
                .asString()
                .matches("88eCg7QA0WJlj5rQgxG0ig[0-9a-z]{1,8}:\\d{13}\nBOUNDS\n0\n70");
        long now = 1000
                * Long.parseLong((String) ((List<?>) store.call("EVAL", "return redis.call('TIME')", 1, ADA)).get(0));
        assertThat(receipts()).allSatisfy(key -> {
            long deadline = Long.parseLong(((String) store.call("GET", key)).split("[:\n]")[1]);
            assertThat(Duration.ofMillis(deadline - now)).isCloseTo(Duration.ofHours(24), Duration.ofMinutes(1));
            assertThat(store.pttl(key)).isEqualTo(-1);
        });
    }
}
