package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.flathash.AtomicWrite;
import dev.flathash.Hashes;
import dev.flathash.ShardedMap;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.RespClient;
import dev.flathash.testsupport.ServerBuild;
import dev.flathash.testsupport.StoppedClock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.dao.PermissionDeniedDataAccessException;

/** Each release words its errors in its own way. All must name the key and the cause, and change nothing. */
@ParameterizedClass
@MethodSource("dev.flathash.testsupport.ServerBuild#enabled")
class RefusalTest {

    private final RedisServer server;
    private final RespClient client;
    private final Shop shop;

    RefusalTest(ServerBuild build) {
        server = build.start();
        client = server.client();
        shop = Shop.on(server);
    }

    @AfterEach
    void close() {
        shop.close();
        server.close();
    }

    @Test
    void atMaxmemoryAWriteIsRefusedWholeAndDataCanStillBeReadAndDeleted() {
        Account ada = new Account("ada", 5, Account.LONG_NOTE);
        shop.accounts.save(ada);
        shop.carts.increment(1, "sku", 2);
        client.call("PERSIST", "account:ada");
        client.call("CONFIG", "SET", "maxmemory", 1);
        List<Object> before = dump();

        assertThat(List.<ThrowingCallable>of(
                        () -> shop.accounts.save(Account.empty("ada")),
                        () -> shop.accounts.save(new Account("bob", 1, Account.LONG_NOTE)),
                        () -> shop.accounts.update(
                                "ada", u -> u.set(Account::note).to("short")),
                        () -> shop.earn("ada"),
                        () -> shop.carts.increment(1, "sku", 1),
                        () -> shop.hashes
                                .fixedWindow("api", 5, Duration.ofMinutes(1))
                                .tryAcquire(1),
                        () -> shop.hashes.locks("order", Duration.ofMinutes(1)).tryAcquire(1)))
                .allSatisfy(write -> assertThatExceptionOfType(DataAccessResourceFailureException.class)
                        .isThrownBy(write)
                        .withMessageContainingAll("out of memory", "key '"));

        assertThat(dump()).isEqualTo(before);
        assertThat(client.number("PTTL", "account:ada")).isEqualTo(-1);
        assertThat(shop.accounts.findById("ada")).contains(ada);
        assertThat(shop.accounts.deleteById("ada")).isTrue();
    }

    @Test
    void atMaxmemoryAnAtomicWriteIsAllOrNoneAndARepeatIsStillAnswered() {
        shop.accounts.saveAll(List.of(Account.empty("ada"), Account.empty("bob")));
        Function<String, AtomicWrite.Result> earn = request -> shop.hashes.atomically(
                write -> write.once(request).increment(Account.class, "ada", Account::points, 1));
        Consumer<AtomicWrite> useUp = write ->
                write.once("r3").delete(Account.class, "bob").increment(Account.class, "ada", Account::points, 10);
        earn.apply("r1");
        client.call("CONFIG", "SET", "maxmemory", 1);
        List<Object> before = dump();

        assertThatExceptionOfType(DataAccessResourceFailureException.class).isThrownBy(() -> earn.apply("r2"));
        assertThat(earn.apply("r1")).hasToString("applied (replayed)");
        assertThat(dump()).isEqualTo(before);

        assertThat(shop.hashes.atomically(useUp)).hasToString("applied");
        assertThat(shop.hashes.atomically(useUp)).hasToString("applied (replayed)");
        assertThat(shop.accounts.scan()).containsExactly(new Account("ada", 11, null));
    }

    @Test
    void aDeniedCommandLeavesNoReceiptAndSinceRedis7NoStep() {
        shop.accounts.save(Account.empty("ada"));
        client.call("ACL", "SETUSER", "default", "-hincrby");

        assertThatExceptionOfType(PermissionDeniedDataAccessException.class)
                .isThrownBy(() -> shop.hashes.atomically(write -> write.once("r1")
                        .insert(Account.empty("bob"))
                        .increment(Account.class, "ada", Account::points, 1)));

        assertThat(client.keys("*receipt*")).isEmpty();
        assertThat(shop.accounts.existsById("bob")).isEqualTo(!server.hasCommand("FUNCTION"));
    }

    @Test
    void aDeniedFirstWriteLeavesNothing() {
        shop.accounts.save(Account.empty("ada"));
        client.call("ACL", "SETUSER", "default", "-hincrby");

        assertThatExceptionOfType(PermissionDeniedDataAccessException.class)
                .isThrownBy(() -> shop.hashes.atomically(write -> write.once("r1")
                        .increment(Account.class, "ada", Account::points, 1)
                        .insert(Account.empty("bob"))));

        assertThat(client.keys("*receipt*")).isEmpty();
        assertThat(shop.accounts.scan()).containsExactly(Account.empty("ada"));
    }

    @Test
    void atMaxmemoryAMapCanBeOpenedAndOneThatLostItsRecordCanBeEmptied() {
        StoppedClock clock = new StoppedClock("2024-05-01T00:00Z");
        Hashes hashes = shop.application.clock(clock).hashes();
        ShardedMap<Long, Long> map = hashes.shardedMap("owner", Long.class, Long.class, 1000);
        map.put(1L, 2L);
        client.call("DEL", "map:owner:layout");
        client.call("CONFIG", "SET", "maxmemory", 1);
        clock.advance(Duration.ofMinutes(1));

        ShardedMap<Long, Long> fresh = hashes.shardedMap("fresh", Long.class, Long.class, 1000);

        assertThat(map.get(1L)).contains(2L);
        assertThat(map.remove(1L)).isTrue();
        assertThatExceptionOfType(DataAccessResourceFailureException.class)
                .isThrownBy(() -> fresh.put(1L, 2L))
                .withMessageContaining("out of memory");
    }

    @Test
    void aKeyOfAnotherTypeIsNamedAndLeftAlone() {
        client.call("SET", "account:ada", "theirs");
        client.call("SET", "cart:1", "theirs");

        assertThat(List.<ThrowingCallable>of(
                        () -> shop.accounts.findById("ada"),
                        () -> shop.accounts.save(Account.empty("ada")),
                        () -> shop.earn("ada"),
                        () -> shop.accounts.deleteById("ada"),
                        () -> shop.carts.get(1, "sku"),
                        () -> shop.carts.drain(1)))
                .allSatisfy(call -> assertThatExceptionOfType(InvalidDataAccessResourceUsageException.class)
                        .isThrownBy(call)
                        .withMessageMatching("Data of another type is stored for key '(account:#fdee430d|cart:1)'.*"));
        assertThat(client.list("MGET", "account:ada", "cart:1")).containsExactly("theirs", "theirs");
    }

    @Test
    void aStoredValueThatIsNoNumberIsNamed() {
        client.call("HSET", "account:ada", "id", "ada", "points", "many");

        assertThatExceptionOfType(DataRetrievalFailureException.class)
                .isThrownBy(() -> shop.earn("ada"))
                .withMessageContainingAll("'account:#fdee430d'", "'points'", "no number");
    }

    @Test
    void aDeniedCommandIsNamedInsideAndOutsideAScript() {
        client.call("ACL", "SETUSER", "default", "-hincrby", "-hmget");

        assertThat(List.<ThrowingCallable>of(() -> shop.carts.increment(1, "sku", 1), () -> shop.carts.get(1, "sku")))
                .allSatisfy(call -> assertThatExceptionOfType(PermissionDeniedDataAccessException.class)
                        .isThrownBy(call)
                        .withMessageContainingAll("'cart:1'", "lacks a permission"));
        assertThat(client.keys("*")).isEmpty();
    }

    private List<Object> dump() {
        return client.keys("*").stream()
                .<Object>map(key -> List.of(key, HexFormat.of().formatHex((byte[]) client.callRaw("DUMP", key))))
                .toList();
    }
}
