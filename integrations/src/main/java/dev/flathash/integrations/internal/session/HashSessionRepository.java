package dev.flathash.integrations.internal.session;

import dev.flathash.internal.EntityRepositories;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.telemetry.LogThrottle;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.data.redis.serializer.RedisSerializer;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.SessionIdGenerator;

/** Spring Session's repository, on either backend. It publishes no events. */
public final class HashSessionRepository implements FindByIndexNameSessionRepository<HashSession> {

    private static final Log logger = LogFactory.getLog(HashSessionRepository.class);

    private final SessionStore store;
    private final HashContext context;
    private final AttributeCodec codec;
    private final SessionIdGenerator ids;
    private final Duration timeout;
    private final LogThrottle warnings = new LogThrottle();

    public HashSessionRepository(
            EntityRepositories repositories,
            HashContext context,
            RedisSerializer<Object> serializer,
            SessionIdGenerator ids,
            Duration timeout) {
        this.store = new SessionStore(repositories.of(SessionEntity.class), context.store());
        this.context = context;
        this.codec = new AttributeCodec(serializer);
        this.ids = ids;
        this.timeout = timeout;
    }

    @Override
    public HashSession createSession() {
        return new HashSession(store, ids, codec, timeout);
    }

    @Override
    public void save(HashSession session) {
        session.save();
    }

    @Override
    public @Nullable HashSession findById(String id) {
        Map<String, byte[]> fields = store.read(id);
        try {
            return fields.isEmpty() ? null : new HashSession(store, ids, codec, id, fields);
        } catch (RuntimeException | LinkageError unreadable) {
            discard(id, unreadable);
            return null;
        }
    }

    /** A user who is shown as logged out must not be logged in again by an instance that can read the session. */
    private void discard(String id, Throwable failure) {
        if (store.delete(id)) {
            context.events().sessionUnreadable();
            if (warnings.admits()) {
                logger.warn(
                        "A session could not be read, so it was deleted and its user is logged out. An attribute's"
                                + " class or the serializer may have changed.",
                        context.redactor().redactCause(NestedExceptionUtils.getMostSpecificCause(failure)));
            }
        }
    }

    @Override
    public void deleteById(String id) {
        store.delete(id);
    }

    @Override
    public Map<String, HashSession> findByIndexNameAndIndexValue(String indexName, String indexValue) {
        Map<String, HashSession> found = new HashMap<>();
        if (PRINCIPAL_NAME_INDEX_NAME.equals(indexName)) {
            store.idsOf(indexValue).forEach(id -> found.computeIfAbsent(id, this::findById));
        }
        return found;
    }
}
