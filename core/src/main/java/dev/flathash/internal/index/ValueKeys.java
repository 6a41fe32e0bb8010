package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.mapping.MappedProperty;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;

/** Turns the values of one property into the bytes by which an index or a query compares them. */
public final class ValueKeys {

    private final MappedProperty property;
    private final boolean ignoreCase;
    private final @Nullable Function<Object, byte[]> ordered;

    private ValueKeys(MappedProperty property, boolean ignoreCase, @Nullable Function<Object, byte[]> ordered) {
        this.property = property;
        this.ignoreCase = ignoreCase;
        this.ordered = ordered;
    }

    /** Keys that are equal for equal values. A constant goes by its name, so that more can be declared. */
    public static ValueKeys forEquality(MappedProperty property, boolean ignoreCase) {
        Class<?> type = property.codec().type();
        return new ValueKeys(
                property, ignoreCase, type.isEnum() ? null : SortKeys.of(type).orElse(null));
    }

    /** Keys in the order of the values. Empty if their type has none. */
    public static Optional<ValueKeys> forOrder(MappedProperty property, boolean ignoreCase) {
        return SortKeys.of(property.codec().type()).map(keys -> new ValueKeys(property, ignoreCase, keys));
    }

    public byte[] of(Object value) {
        Object folded = ignoreCase ? CaseFolding.stored((String) value) : value;
        return ordered != null ? ordered.apply(folded) : SortKeys.bytes(stored(folded));
    }

    /** A value must always be stored as the same bytes, or queries would miss it and duplicates would pass. */
    private byte[] stored(Object value) {
        byte[] stored = requireNonNull(property.encode(value));
        if (property.codec().custom() && !Arrays.equals(stored, property.encode(value))) {
            throw new InvalidDataAccessApiUsageException(
                    ("Property '%s' cannot be indexed or compared, as its converter writes a value differently each"
                                    + " time. Store a keyed hash of the value in another property, and index that.")
                            .formatted(property.name()));
        }
        return stored;
    }
}
