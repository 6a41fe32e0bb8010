package dev.flathash.integrations.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

import dev.flathash.testsupport.Cleanup;
import dev.flathash.testsupport.Matrix;
import dev.flathash.testsupport.RedisServer;
import dev.flathash.testsupport.ServerBuild;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.Session;

/** Sessions on a server that allows little, is full or is down. */
@Matrix
class SessionServerTest {

    /** The manual's smallest list, and what it adds for indexes. */
    private static final String USER = """
            ACL SETUSER shop on >secret ~shop:*
            +eval +evalsha +scan +unlink +pexpire +pttl +persist +get +set
            +hget +hmget +hgetall +hscan +hlen +hexists +hstrlen +hset +hdel +hincrby +hincrbyfloat
            +zadd +zrem +zscore +zcard +zrangebylex +zrevrangebylex +time""";

    private final RedisServer redis = Cleanup.AFTER_TEST.add(ServerBuild.REDIS_8_8.start());
    private final FindByIndexNameSessionRepository<Session> sessions = start();

    @Test
    void sessionsNeedOnlyThePermissionsOfAnIndex() {
        Session session = logIn();
        session.changeSessionId();
        session.setLastAccessedTime(Instant.now());
        sessions.save(session);

        assertThat(sessions.findByPrincipalName("ada")).containsOnlyKeys(session.getId());
        sessions.deleteById(session.getId());
        assertThat(sessions.findById(session.getId())).isNull();
    }

    @Test
    void aFullStoreRenewsASessionRefusesToChangeItAndLogsOut() {
        Session session = logIn();
        String key = "shop:http-session:" + session.getId();
        assertThat(sessions.findByPrincipalName("ada")).hasSize(1);
        redis.client().call("PEXPIRE", key, 60_000);
        redis.client().call("CONFIG", "SET", "maxmemory", "1");

        session.setLastAccessedTime(Instant.now().plusSeconds(1));
        sessions.save(session);
        assertThat((Long) redis.client().call("PTTL", key)).isGreaterThan(60_000);

        session.setAttribute("unsaved", 1);
        assertThatThrownBy(() -> sessions.save(session)).hasMessageContaining("out of memory");
        assertThatThrownBy(session::changeSessionId).hasMessageContaining("out of memory");
        assertThat(sessions.findByPrincipalName("ada")).containsOnlyKeys(session.getId());

        sessions.deleteById(session.getId());
        assertThat(sessions.findById(session.getId())).isNull();
    }

    @Test
    void aStoreThatTakesNoWritesServesARequestThatOnlyReads() {
        String id = logIn().getId();
        redis.client().call("CONFIG", "SET", "min-replicas-to-write", "1");

        Session session = sessions.findById(id);
        session.setLastAccessedTime(Instant.now().plusSeconds(1));
        sessions.save(session);

        assertThat(sessions.findById(id).getLastAccessedTime()).isBefore(session.getLastAccessedTime());
    }

    @Test
    void anOutageIsAnErrorThatNamesNoId() {
        Session session = logIn();
        session.setAttribute("unsaved", 1);
        redis.stop();

        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> sessions.findById(session.getId()),
                () -> sessions.save(session),
                session::changeSessionId,
                () -> sessions.deleteById(session.getId()))) {
            Throwable failure = catchThrowable(call);

            assertThat(failure).isInstanceOf(DataAccessException.class);
            assertThat(Throwables.getStackTrace(failure)).doesNotContain(session.getId());
        }
    }

    private Session logIn() {
        Session session = sessions.createSession();
        session.setAttribute(PRINCIPAL_NAME_INDEX_NAME, "ada");
        sessions.save(session);
        return session;
    }

    private FindByIndexNameSessionRepository<Session> start() {
        redis.client().call((Object[]) USER.split("\\s+"));
        List<String> properties = new ArrayList<>(List.of(redis.propertyValues()));
        properties.addAll(List.of(
                "spring.data.redis.username=shop",
                "spring.data.redis.password=secret",
                "spring.data.redis.timeout=5s",
                "flathash.key-prefix=shop:"));
        return SessionContexts.repository(Cleanup.AFTER_TEST.add(SessionContexts.start(properties, unchanged -> {})));
    }
}
