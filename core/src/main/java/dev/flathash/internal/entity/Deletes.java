package dev.flathash.internal.entity;

import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.script.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.util.Streamable;
import org.springframework.util.Assert;

/** Deletes entities that the caller holds, as opposed to their ids. One with a version must not be stale. */
public final class Deletes<T> {

    private final DefaultHashRepository<T> repository;
    private final EntityType<T> type;
    private final EntityModel<T> model;

    public Deletes(DefaultHashRepository<T> repository) {
        this.repository = repository;
        this.type = repository.type();
        this.model = type.model();
    }

    /** Passes over an entity that is absent, and stops at the first that is stale. */
    public void deleteAll(Iterable<? extends T> entities) {
        Assert.notNull(entities, "The entities must not be null");
        Streamable<@Nullable Object[]> values = Streamable.of(entities).map(model.instances()::valuesOf);
        if (model.version() == null) {
            repository.deleteAllById(values.map(this::idIn));
        } else {
            values.forEach(each -> type.scope().observer().observe("delete", () -> deleteIfCurrent(each)));
        }
    }

    private boolean deleteIfCurrent(@Nullable Object[] values) {
        Address address = type.addresses().find(idIn(values)).orElse(null);
        if (address == null) {
            return false;
        }
        ChangeBuilder change = type.deletion(address);
        type.versions().expect(values, change);
        boolean deleted = repository
                .operations()
                .writeAll(List.of(change.build()))
                .get(0)
                .orThrow()
                .isOkUnless(address.key(), Tag.CONFLICT);
        if (!deleted && repository.operations().exists(address)) {
            throw new OptimisticLockingFailureException(
                    "%s at key %s was changed since this copy was read. Read it again, or use deleteById."
                            .formatted(model.type().getSimpleName(), address.quoted()));
        }
        return deleted;
    }

    private Object idIn(@Nullable Object[] values) {
        Object id = values[model.id().index()];
        Assert.notNull(id, () -> model.describe(model.id()) + " must not be null");
        return id;
    }
}
