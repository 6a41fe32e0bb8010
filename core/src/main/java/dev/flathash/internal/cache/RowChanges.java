package dev.flathash.internal.cache;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.ChangeBuilder;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.Step;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.OwnLifetime;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maps the writes of a cache. A fill's lease travels as one more overflow key of its entity. So the script that makes
 * every other write also checks and removes the lease, and a delete takes it along.
 */
final class RowChanges<T> {

    private final EntityType<T> type;
    private final EntityModel<T> model;

    RowChanges(EntityType<T> type) {
        this.type = type;
        this.model = type.model();
    }

    /**
     * Maps a row as it was loaded, with its version and its dates. The change is refused with {@code CONFLICT} if the
     * lease is gone, and with {@code EXISTS} if somebody has saved the entity meanwhile.
     *
     * @param leased the result of {@link Leases#leased}
     */
    Change fill(Address leased, byte[] lease, T row, long millis) {
        @Nullable Object[] values = model.instances().valuesOf(row);
        byte[] leaseNumber = Utf8.encode(leased.keys().length - 1);
        ChangeBuilder change = type.upsert(leased, Change.Intent.COPY);
        change.markExpendable();
        change.step(Step.SPILLED, leaseNumber, lease);
        change.step(Step.NEW);
        List<MappedProperty> nulls = new ArrayList<>();
        for (MappedProperty property : model.properties()) {
            if (property.equals(model.id())) {
                change.putId();
            } else {
                byte[] value = property.encode(values[property.index()]);
                change.put(property, value);
                if (value == null) {
                    nulls.add(property);
                }
            }
        }
        if (!nulls.isEmpty()) {
            change.putHidden(Caches.NULL_MARKER, RowReader.marker(nulls, MappedProperty::field));
        }
        type.lifetimes().copy(() -> row, values, change);
        change.step(Step.EXPIRE, Utf8.encode(1), Utf8.encode(millis));
        change.step(Step.DROP, leaseNumber, new byte[0]);
        return change.build();
    }

    /** The milliseconds that a row may be cached: its own lifetime if that ends, else the type's. */
    long lifetimeOf(T row) {
        OwnLifetime own = model.ownLifetime();
        Number amount = own == null ? null : own.of(row, model.instances().valuesOf(row));
        long millis = own == null || amount == null ? OwnLifetime.UNLIMITED : own.millis(amount);
        return millis > 0 ? millis : type.lifetime().millis();
    }
}
