package dev.flathash.integrations.internal.session;

import static dev.flathash.integrations.internal.session.SessionEntity.ACCESSED;
import static dev.flathash.integrations.internal.session.SessionEntity.CREATED;
import static dev.flathash.integrations.internal.session.SessionEntity.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.ChangeBuilder;
import dev.flathash.internal.entity.DefaultHashRepository;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.Step;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Failures;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.telemetry.Observer;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Digests;
import dev.flathash.internal.text.Utf8;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/** Reads and writes the hashes of sessions, as fields by name. In a write, null removes a field. */
final class SessionStore {

    /** The three times, the principal and its stamp. */
    private static final int OWN_FIELDS = 5;

    /** The type has no lifetime. A step may bring the session's own, which then starts anew. */
    private static final Lifetime FROM_STEPS = new Lifetime(0, true);

    private static final byte[] ONE = {'1'};
    private static final byte[] NONE = {};

    private final DefaultHashRepository<SessionEntity> entities;
    private final EntityType<SessionEntity> type;
    private final Map<String, MappedProperty> properties;
    private final Observer observer;
    private final HashStore store;

    SessionStore(DefaultHashRepository<SessionEntity> entities, HashStore store) {
        this.entities = entities;
        this.type = entities.type();
        this.properties = type.model().properties().stream()
                .collect(Collectors.toMap(property -> Utf8.decode(property.field()), property -> property));
        this.observer = type.scope().observer();
        this.store = store;
    }

    static String digest(String principal) {
        return Digests.abbreviate(Utf8.encode(principal));
    }

    int roomForPieces() {
        return type.scope().rules().maxFields() - OWN_FIELDS;
    }

    /** Returns no fields if there is no such session. It renews nothing, as others than its user may be looking. */
    Map<String, byte[]> read(String id) {
        return observer.observe(
                "findById",
                () -> type.addresses().find(id).map(this::read).orElseGet(Map::of),
                fields -> Outcome.found(!fields.isEmpty()));
    }

    private Map<String, byte[]> read(Address address) {
        List<byte[]> items = store.entries(address.key());
        Map<String, byte[]> fields = new HashMap<>();
        for (int i = 0; i < items.size(); i += 2) {
            fields.put(new String(items.get(i), UTF_8), items.get(i + 1));
        }
        return fields;
    }

    List<String> idsOf(String principal) {
        return entities.where(SessionEntity::principal).isEqualTo(digest(principal)).stream()
                .map(SessionEntity::id)
                .toList();
    }

    void create(String id, Map<String, byte @Nullable []> fields) {
        Address address = type.addresses().of(id);
        ChangeBuilder change = change(address, Change.Intent.CREATE, fields);
        change.step(Step.NEW);
        observer.observe(
                "insert", () -> entities.operations().write(change.build()).requireOk(address.key()));
    }

    /** Does nothing to a session that is gone. */
    void update(String id, Map<String, byte @Nullable []> fields) {
        Address address = type.addresses().of(id);
        if (fields.size() > 1 || !fields.containsKey(ACCESSED)) {
            update(address, change(address, Change.Intent.UPDATE, fields));
        } else if (!tryToRenew(address, fields)) {
            // A full Redis sets no field, but it does renew a lifetime.
            tryToRenew(address, Map.of());
        }
    }

    /** A request that has only read its session does not fail because the store takes no writes. */
    private boolean tryToRenew(Address address, Map<String, byte @Nullable []> fields) {
        ChangeBuilder change = change(address, Change.Intent.UPDATE, fields);
        change.markExpendable();
        try {
            update(address, change);
            return true;
        } catch (DataAccessException failure) {
            if (!Failures.isWriteRefused(failure)) {
                throw failure;
            }
            return false;
        }
    }

    private void update(Address address, ChangeBuilder change) {
        observer.observe(
                "update",
                () -> entities.operations().write(change.build()).isOkUnless(address.key(), Tag.ABSENT),
                Outcome::found);
    }

    /**
     * Returns false if the session is gone. The two keys have different slots, so no one write can do it. The delete
     * comes first: of a logout and any number of moves, only one finds the session, and no crash leaves it two ids.
     */
    boolean move(String from, String to) {
        Map<String, byte @Nullable []> fields = new HashMap<>(read(from));
        fields.keySet().removeIf(field -> !properties.containsKey(field) && !AttributeFields.isPiece(field));
        if (fields.isEmpty()) {
            return false;
        }
        // A full store would delete and then refuse to create. It refuses this write, which changes nothing.
        update(from, Collections.singletonMap(CREATED, fields.get(CREATED)));
        boolean found = delete(from);
        if (found) {
            create(to, fields);
        }
        return found;
    }

    boolean delete(String id) {
        return entities.deleteById(id);
    }

    private ChangeBuilder change(Address address, Change.Intent intent, Map<String, byte @Nullable []> fields) {
        ChangeBuilder change = new ChangeBuilder(type, address, intent, FROM_STEPS);
        change.allowFieldsUpToCeiling();
        fields.forEach((field, value) -> {
            MappedProperty property = properties.get(field);
            if (property != null) {
                change.put(property, value);
            } else {
                change.putHidden(Utf8.encode(field), value);
            }
        });
        byte[] timeout = fields.get(TIMEOUT);
        if (timeout != null) {
            change.step(Step.EXPIRE, ONE, timeout[0] == '-' ? NONE : timeout);
        } else if (fields.containsKey(ACCESSED) || fields.isEmpty()) {
            // The stored timeout counts, as another request may have changed it.
            change.step(Step.RENEW, Utf8.encode(TIMEOUT), ONE);
        }
        return change;
    }
}
