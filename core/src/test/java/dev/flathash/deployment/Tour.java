package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.ExpiresAfter;
import dev.flathash.HashCache;
import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashRepository;
import dev.flathash.HashStatistics;
import dev.flathash.Hashes;
import dev.flathash.Lease;
import dev.flathash.Overflow;
import dev.flathash.RateLimiter;
import dev.flathash.ShardedMap;
import dev.flathash.contract.Application;
import dev.flathash.contract.Jobs;
import dev.flathash.contract.Parts;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.testsupport.TestRedis;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Version;

/** Uses each feature once, on an empty store and under the prefix {@code shop:}. */
final class Tour {

    @HashEntity("product")
    record Product(
            @Id long id,
            @Version Long version,
            String name,
            Double rating,
            @Overflow String text) {}

    @HashEntity("login")
    record Login(@Id long id, @ExpiresAfter("5m") String code) {}

    @HashEntity(value = "row", ttl = "1h")
    record Row(@Id long id) {}

    @HashEntity("player")
    record Player(
            @Id long id,
            @HashIndex(HashIndex.Kind.UNIQUE) String name,
            @HashIndex(HashIndex.Kind.ORDERED) long score) {}

    private Tour() {}

    static void repositories(Shop shop) {
        HashRepository<Product> products = shop.hashes.repository(Product.class);
        Product lamp = products.save(new Product(1, null, null, 1.0, Account.LONG_NOTE));
        assertThat(products.findById(1)).contains(lamp);
        assertThat(products.insert(new Product(1, null, null, null, null))).isEmpty();
        assertThat(products.setIfAbsent(1, Product::name, "Lamp")).isTrue();
        assertThat(products.incrementDouble(1, Product::rating, 0.5).value()).isEqualTo(1.5);
        assertThat(products.modify(1, p -> new Product(1, p.version(), p.name(), null, "short")))
                .isPresent();
        assertThat(products.expire(1, Duration.ofHours(1))).isTrue();
        assertThat(products.timeToLive(1)).isPresent();
        assertThat(products.scan()).hasSize(1);
        assertThat(products.deleteById(1)).isTrue();

        // A value that is over the limit already may be saved again, which takes a look at its length.
        Hashes lenient =
                new Application(shop.backend).prefix("shop:").warnMode().hashes();
        products.save(lenient.repository(Product.class).save(new Product(2, null, Account.LONG_NOTE, null, null)));

        shop.accounts.saveAll(List.of(Account.empty("ada"), Account.empty("bob")));
        assertThat(shop.earn("ada").value()).isEqualTo(1);
        assertThat(shop.accounts.existsById("bob")).isTrue();
        cache(shop);
        assertThat(shop.hashes
                        .atomically(write -> write.increment(Account.class, "ada", Account::points, 1)
                                .update(
                                        Account.class,
                                        "ada",
                                        update -> update.set(Account::note).to(Account.LONG_NOTE)))
                        .value(0))
                .isEqualTo(2);
    }

    static void receipts(Shop shop, TestRedis redis) {
        for (int time = 0; time < 2; time++) {
            shop.hashes.atomically(write -> write.once("request").increment(shop.carts, 9, "sku", 1));
        }
        assertThat(shop.carts.get(9, "sku")).isOne();
    }

    static void patterns(Shop shop) {
        shop.carts.increment(1, "sku", 2);
        shop.carts.set(1, "other", 1);
        shop.carts.subtract(1, Map.of("other", 1L));
        assertThat(shop.carts.getAll(1)).isEqualTo(Map.of("sku", 2L));
        assertThat(shop.carts.drain(1)).isEqualTo(Map.of("sku", 2L));

        assertThat(shop.hashes
                        .fixedWindow("api", 1, Duration.ofMinutes(1))
                        .tryAcquire(1)
                        .allowed())
                .isTrue();
        try (Lease lease = shop.hashes.locks("order", Duration.ofMinutes(1)).acquire(1, Duration.ZERO)) {
            assertThat(lease.extend(Duration.ofMinutes(2))).isTrue();
        }

        HashStatistics views = shop.hashes.statistics("views", ChronoUnit.DAYS, ZoneOffset.UTC, Duration.ofDays(2));
        Instant before = Instant.now().minus(Duration.ofDays(1));
        views.increment(1, "home", 1);
        assertThat(views.sum(1, before, before.plus(Duration.ofDays(2)))).isEqualTo(Map.of("home", 1L));

        ShardedMap<String, Long> stock = shop.hashes.shardedMap("stock", String.class, Long.class, 100);
        stock.putAll(Map.of("a", 1L, "b", 2L));
        assertThat(stock.increment("a", 1).value()).isEqualTo(2);
        assertThat(stock.remove("b")).isTrue();
        assertThat(stock.scan()).containsExactly(Map.entry("a", 2L));
    }

    static void tokenBucket(Shop shop, TestRedis redis) {
        RateLimiter limiter = shop.hashes.tokenBucket("bucket", RateLimiter.Rate.of(2, Duration.ofDays(1)));
        assertThat(limiter.tryAcquire(1, "a", 2).allowed()).isTrue();
        assertThat(limiter.tryAcquire(1, "b").remaining()).isEqualTo(1);
        limiter.reset(1);
        assertThat(redis.client().keys("shop:limit:bucket:*")).isEmpty();
    }

    private static void cache(Shop shop) {
        HashCache<Long, Row> rows = shop.hashes.cache(
                Long.class, Row.class, id -> Optional.of(new Row(id)).filter(row -> id == 1));
        assertThat(rows.getAll(List.of(1L, 2L))).containsOnlyKeys(1L);
        assertThat(shop.hashes.repository(Row.class).existsById(1)).isTrue();
        rows.evictAll(List.of(1L, 2L));
    }

    static void fieldLifetimes(Shop shop, TestRedis redis) {
        shop.hashes.repository(Login.class).save(new Login(1, "123456"));
        List<?> left = redis.client().list("HPTTL", "shop:login:1", "FIELDS", 1, "code");
        assertThat((Long) left.get(0)).isPositive();
    }

    /** The first query builds the indexes, for an entity from before they were declared. */
    static void indexes(Shop shop, TestRedis redis) {
        redis.client().call("HSET", "shop:player:1", "id", 1, "name", "ada", "score", 5);
        redis.client().call("ZADD", "shop:{index:player:dropped:0123abcd:0}", 0, "member");
        HashRepository<Player> players = shop.hashes.repository(Player.class);
        assertThat(players.where(Player::name).isEqualTo("ada").first()).isPresent();

        players.save(new Player(2, "bo", 1));
        players.increment(2, Player::score, 9);
        assertThatThrownBy(() -> players.save(new Player(3, "bo", 0))).isInstanceOf(DuplicateKeyException.class);
        assertThat(players.where(Player::score).any().descending().list())
                .map(Player::id)
                .containsExactly(2L, 1L);
        assertThat(players.where(Player::score).atMost(5L).delete()).isOne();

        Parts.Background background = Parts.background(shop.context);
        try (DefaultHashes hashes = background.hashes()) {
            hashes.repository(Player.class);
            assertThat(Jobs.problems(background.jobs().reindex(Player.class))).isEmpty();
        }
        assertThat(redis.client().keys("*dropped*")).isEmpty();
    }
}
