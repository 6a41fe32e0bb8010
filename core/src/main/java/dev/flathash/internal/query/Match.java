package dev.flathash.internal.query;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityReader;
import dev.flathash.internal.mapping.MappedProperty;
import org.jspecify.annotations.Nullable;

/**
 * An entity as a query has read it.
 *
 * @param whole null if only the indexed property was read, for a count
 * @param seen what was stored, for a delete to expect. Null for such a count, and after a scan.
 */
record Match<T>(
        Address address,
        @Nullable Object[] values,
        @Nullable T whole,
        EntityReader.@Nullable Seen<T> seen) {

    @Nullable
    Object valueOf(MappedProperty property) {
        return values[property.index()];
    }

    T entity() {
        return requireNonNull(whole);
    }
}
