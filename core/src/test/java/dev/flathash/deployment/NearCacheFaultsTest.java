package dev.flathash.deployment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.flathash.StoreUnavailableException;
import dev.flathash.testsupport.Address;
import dev.flathash.testsupport.ConnectionFactories;
import dev.flathash.testsupport.Deployment;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.RedisCluster;
import dev.flathash.testsupport.RedisSentinel;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.Relay;
import dev.flathash.testsupport.RespClient;
import dev.flathash.testsupport.ServerBuild;
import dev.flathash.testsupport.TestRedis;
import io.lettuce.core.RedisURI;
import io.lettuce.core.resource.ClientResources;
import io.lettuce.core.resource.SocketAddressResolver;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.data.redis.connection.RedisConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;

/** Changes that Redis reports in another way, or not at all. */
class NearCacheFaultsTest {

    private static final String DEPLOYMENTS = "dev.flathash.testsupport.Deployment#toured";

    @ParameterizedTest
    @MethodSource(DEPLOYMENTS)
    void aFlushEndsEveryCopy(Deployment deployment) {
        TestRedis redis = deployment.redis();
        try (NearShop shop = holding(Shop.on(redis), redis)) {
            for (String flush : List.of("FLUSHALL", "FLUSHDB")) {
                redis.client().callOnMasters(flush);

                shop.assertCatchesUpWith(-1);
                shop.assertFollows(redis.client());
            }
        }
    }

    @Matrix
    @ParameterizedTest
    @MethodSource(DEPLOYMENTS)
    void aLostConnectionEndsItsCopiesAndFreesTheirMemory(Deployment deployment) {
        TestRedis redis = deployment.redis();
        try (NearShop shop = holding(Shop.on(redis), redis)) {
            assertThat(killTrackingClients(redis)).isEqualTo(redis.masters().size());
            NearShop.soon().until(() -> shop.cache.size() == 0);
            shop.hold(1);

            killTrackingClients(redis);

            shop.assertFollows(redis.client());
        }
    }

    @Matrix
    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SENTINEL", "CLUSTER"})
    void aSilentConnectionIsNotTrustedForLong(Deployment deployment) {
        TestRedis redis = deployment.redis();
        Map<Integer, Relay> relays = redis.masters().stream().collect(Collectors.toMap(Address::port, Relay::to));
        ClientResources resources =
                ClientResources.builder().socketAddressResolver(through(relays)).build();
        RedisConfiguration servers = ConnectionFactories.servers(redis.properties());
        LettuceClientConfiguration client = ConnectionFactories.defaults(Duration.ofSeconds(2))
                .clientResources(resources)
                .build();
        try (NearShop shop = holding(new Shop(ConnectionFactories.start(servers, client)), redis)) {
            assertThat(relays.values()).anyMatch(relay -> relay.openConnections() > 0);
            relays.values().forEach(Relay::silence);
            relays.values().forEach(Relay::heal);

            shop.assertFollows(redis.client());
        } finally {
            relays.values().forEach(Relay::close);
            resources.shutdown(0, 1, TimeUnit.SECONDS);
        }
    }

    @Test
    void anOutageIsNotHiddenAndARestartedServerIsTrackedAgain() {
        try (RedisServer server = ServerBuild.ON_PATH.start();
                NearShop shop = holding(Shop.at(server.address(), Duration.ofSeconds(2)), server)) {
            server.stop();
            await().untilAsserted(() ->
                    assertThatExceptionOfType(StoreUnavailableException.class).isThrownBy(shop::cents));
            server.start();

            shop.assertFollows(server.client());
        }
    }

    @Matrix
    @Test
    void aHostNameThatLeadsToANewMasterEndsTheOldOnesCopies() {
        try (RedisServer old = ServerBuild.ON_PATH.start();
                RedisServer successor = ServerBuild.ON_PATH.start();
                Relay name = Relay.to(old.address());
                NearShop shop = holding(Shop.at(name.address(), Shop.PATIENT), old)) {
            keepFromReplicating(old);
            name.redirect(successor.address());
            old.client().call("REPLICAOF", successor.address().host(), successor.port());

            shop.assertFollows(successor.client());
        }
    }

    @Matrix
    @Test
    void aMasterThatSentinelReplacedIsNotTrustedThoughItStillAnswers() {
        try (RedisSentinel redis = RedisSentinel.start(ServerBuild.REDIS_8_8);
                NearShop shop = holding(Shop.on(redis), redis)) {
            keepFromReplicating(redis.master());
            redis.failOver();

            shop.assertFollows(redis.master().client());
        }
    }

    @Matrix
    @Test
    void withoutASentinelNoMasterIsTrusted() {
        try (RedisSentinel redis = RedisSentinel.start(ServerBuild.REDIS_8_8);
                NearShop shop = holding(Shop.on(redis), redis)) {
            redis.sentinel().stop();

            NearShop.soon().until(() -> {
                long misses = shop.cache.misses.sum();
                return shop.cents() == 1 && shop.cache.misses.sum() > misses;
            });
            redis.sentinel().start();
            shop.assertFollows(redis.master().client());
        }
    }

    @Matrix
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClustersReplacedMasterIsNotTrusted(boolean crashes) {
        try (RedisCluster cluster = RedisCluster.start(ServerBuild.REDIS_8_8)) {
            RedisServer old = cluster.ownerOf("price:1");
            RedisServer successor = cluster.addReplica(old);
            try (NearShop shop = holding(Shop.on(cluster), cluster)) {
                keepFromReplicating(old);
                if (crashes) {
                    old.stop();
                }
                successor.client().call("CLUSTER", "FAILOVER", "TAKEOVER");
                await().until(() -> cluster.ownerOf("price:1").equals(successor));

                shop.assertFollows(successor.client());
            }
        }
    }

    @Matrix
    @Test
    void aKeyIsFollowedWhileItsSlotMovesAndAfterwards() {
        try (RedisCluster cluster = RedisCluster.start(ServerBuild.REDIS_8_8);
                NearShop shop = holding(Shop.on(cluster), cluster)) {
            RedisCluster.Migration migration = cluster.beginMigration("price:1");
            migration.move("price:1");
            try (NearShop other = new NearShop(Shop.on(cluster))) {
                for (long cents = 10; cents < 13; cents++) {
                    other.prices.save(new NearShop.Price(1, cents));
                    shop.assertCatchesUpWith(cents);
                }
            }
            migration.finish();
            shop.assertFollows(cluster.client());

            cluster.beginMigration("price:1").finish();
            shop.assertFollows(cluster.client());
        }
    }

    @Matrix
    @Test
    void aSlotThatIsHandedOverWithoutItsKeysEndsTheirCopies() {
        try (RedisCluster cluster = RedisCluster.start(ServerBuild.REDIS_8_8);
                NearShop shop = holding(Shop.on(cluster), cluster)) {
            RedisServer old = cluster.ownerOf("price:1");
            RespClient taker = cluster.servers().stream()
                    .filter(server -> !server.equals(old))
                    .findFirst()
                    .orElseThrow()
                    .client();
            long slot = taker.number("CLUSTER", "KEYSLOT", "price:1");
            taker.call("CLUSTER", "SETSLOT", slot, "IMPORTING", old.client().text("CLUSTER", "MYID"));
            taker.call("CLUSTER", "SETSLOT", slot, "NODE", taker.text("CLUSTER", "MYID"));
            await().until(() -> cluster.servers().stream()
                    .map(server -> server.client().list("CLUSTER", "SLOTS").size())
                    .allMatch(ranges -> ranges > 3));

            shop.assertFollows(taker);
        }
    }

    private static NearShop holding(Shop application, TestRedis redis) {
        redis.client().callOnMasters("FLUSHALL");
        redis.client().call("HSET", "price:1", "id", 1, "cents", 1);
        NearShop shop = new NearShop(application);
        shop.hold(1);
        return shop;
    }

    /** As a replica, it would report what it copies from its successor. */
    private static void keepFromReplicating(RedisServer server) {
        server.client().call("CONFIG", "SET", "masterauth", "wrong");
    }

    private static long killTrackingClients(TestRedis redis) {
        long killed = 0;
        for (Address master : redis.masters()) {
            try (RespClient client = new RespClient(master)) {
                for (String line : client.text("CLIENT", "LIST").split("\n")) {
                    if (line.contains(" flags=t ")) {
                        killed += client.number(
                                "CLIENT", "KILL", "ID", line.substring("id=".length(), line.indexOf(' ')));
                    }
                }
            }
        }
        return killed;
    }

    private static SocketAddressResolver through(Map<Integer, Relay> relays) {
        return new SocketAddressResolver() {
            @Override
            public SocketAddress resolve(RedisURI uri) {
                Relay relay = relays.get(uri.getPort());
                return relay == null
                        ? new InetSocketAddress(uri.getHost(), uri.getPort())
                        : new InetSocketAddress(
                                relay.address().host(), relay.address().port());
            }
        };
    }
}
