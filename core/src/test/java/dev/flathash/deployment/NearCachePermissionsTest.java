package dev.flathash.deployment;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.flathash.testsupport.ConnectionFactories;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.protocol.ProtocolVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.slf4j.LoggerFactory;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.lettuce.LettuceClientConfiguration;

/** Where the server does not track, the cache says so once and reads from Redis. A client that cannot is refused. */
class NearCachePermissionsTest {

    private static final String BUILDS = "dev.flathash.testsupport.ServerBuild#enabled";

    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.flathash");
    private final ListAppender<ILoggingEvent> log = new ListAppender<>();

    @BeforeEach
    void listen() {
        log.start();
        logger.addAppender(log);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(log);
    }

    @ParameterizedTest
    @MethodSource(BUILDS)
    void theManualsAdditionsAreEnough(ServerBuild build) {
        try (RedisServer server = build.start();
                NearShop shop = logIn(server, additions(server))) {
            shop.assertFollows(server.client());
            assertThat(warnings()).isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource(BUILDS)
    void withoutAnyOneOfThemItWarnsAndReadsFromRedis(ServerBuild build) {
        try (RedisServer server = build.start()) {
            for (String missing : additions(server)) {
                log.list.clear();
                try (NearShop shop = logIn(
                        server,
                        additions(server).stream().filter(not(missing::equals)).toList())) {
                    assertReadsFromRedis(shop, server, "Grant " + missing);
                }
            }
        }
    }

    @Test
    void aServerWithoutTheCommandIsReadEachTime() {
        try (RedisServer server = ServerBuild.ON_PATH.start("rename-command CLIENT \"\"");
                NearShop shop = new NearShop(Shop.on(server))) {
            assertReadsFromRedis(shop, server, "unknown command");
        }
    }

    @Test
    void aServerWithoutResp3IsReadEachTime() {
        try (RedisServer server = ServerBuild.ON_PATH.start("rename-command HELLO \"\"");
                NearShop shop = new NearShop(Shop.on(server))) {
            assertReadsFromRedis(shop, server, "RESP3");
        }
    }

    @Test
    void aClientThatIsHeldToResp2IsRefused() {
        LettuceClientConfiguration client = ConnectionFactories.defaults(Shop.PATIENT)
                .clientOptions(ClientOptions.builder()
                        .protocolVersion(ProtocolVersion.RESP2)
                        .build())
                .build();
        try (RedisServer server = ServerBuild.ON_PATH.start();
                Shop shop = new Shop(ConnectionFactories.start(SettingsTest.standalone(server), client))) {
            assertRefused(shop, "protocol version");
        }
    }

    @Test
    void behindAProxyItIsRefused() {
        try (RedisServer server = ServerBuild.ON_PATH.start();
                Shop shop = new Shop(server.connectionFactory(Shop.PATIENT), "", true)) {
            assertRefused(shop, "flathash.sharded");
        }
    }

    private static void assertRefused(Shop shop, String advice) {
        assertThatIllegalStateException()
                .isThrownBy(() -> shop.hashes.repository(NearShop.Price.class))
                .withMessageContainingAll(advice, "CHANGELOG.md");
    }

    private void assertReadsFromRedis(NearShop shop, RedisServer server, String advice) {
        for (long cents = 1; cents <= 5; cents++) {
            server.client().call("HSET", "price:1", "id", 1, "cents", cents);
            assertThat(shop.cents()).isEqualTo(cents);
            assertThat(shop.prices.findAllById(List.of(1, 2))).containsExactly(new NearShop.Price(1, cents));
        }
        assertThat(shop.cache == null ? 0 : shop.cache.puts.sum()).isZero();
        NearShop.soon().until(() -> shop.prices.existsById(1) && !warnings().isEmpty());
        assertThat(warnings()).singleElement().asString().contains("reads from Redis", advice);
    }

    private List<String> warnings() {
        synchronized (log) {
            return log.list.stream()
                    .map(ILoggingEvent::getFormattedMessage)
                    .filter(line -> line.contains("@NearCache"))
                    .toList();
        }
    }

    private static List<String> additions(RedisServer server) {
        List<String> rules = new ArrayList<>(DocumentedAcl.additions("`@NearCache`"));
        if (server.hasCommand("HPTTL")) {
            rules.addAll(DocumentedAcl.additions("`@NearCache` on Redis 7.4"));
        }
        return rules;
    }

    private static NearShop logIn(RedisServer server, List<String> additions) {
        server.client()
                .call(Stream.of(
                                List.of("ACL", "SETUSER", "shop", "reset", "~price:*"),
                                DocumentedAcl.smallest(),
                                additions)
                        .flatMap(List::stream)
                        .toArray());
        RedisStandaloneConfiguration servers = SettingsTest.standalone(server);
        servers.setUsername("shop");
        servers.setPassword("secret");
        return new NearShop(Shop.on(servers));
    }
}
