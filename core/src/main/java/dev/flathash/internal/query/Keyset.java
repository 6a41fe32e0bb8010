package dev.flathash.internal.query;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Addresses;
import dev.flathash.internal.index.IdKeys;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.SortKeys;
import dev.flathash.internal.index.ValueKeys;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.Utf8;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/** The properties that decide where an entity stands in a query's order, and so make a scroll position. */
final class Keyset {

    private final EntityModel<?> model;
    private final Addresses addresses;
    private final IdKeys ids;
    private final Query<?> query;
    private final Set<MappedProperty> properties = new LinkedHashSet<>();

    Keyset(QuerySource<?> source, Query<?> query, Plan<?> plan) {
        this.model = source.model();
        this.addresses = source.type().addresses();
        this.ids = source.ids();
        this.query = query;
        if (plan.ordered().isEmpty()) {
            query.orders().forEach(order -> properties.add(order.property()));
        } else if (plan.ordered().get(0).onlyValue() == null) {
            Index index = plan.ordered().get(0).index();
            model.properties().stream().filter(index::isMadeOf).forEach(properties::add);
        }
        properties.add(model.id());
    }

    Map<String, @Nullable Object> of(@Nullable Object[] values) {
        Map<String, @Nullable Object> keys = new LinkedHashMap<>();
        properties.forEach(property -> keys.put(property.name(), toKey(values[property.index()], property)));
        return keys;
    }

    /** Turns the keys of a position into an entity's values. All other properties are null. */
    @Nullable
    Object[] read(Map<String, Object> keys) {
        Set<String> names =
                properties.stream().map(MappedProperty::name).collect(Collectors.toCollection(LinkedHashSet::new));
        Assert.isTrue(
                keys.keySet().equals(names), () -> "The position is not from this query, whose keys are " + names);
        @Nullable Object[] values = new @Nullable Object[model.properties().size()];
        for (MappedProperty property : properties) {
            Object key = keys.get(property.name());
            values[property.index()] = key == null ? null : fromKey(key, property);
        }
        return values;
    }

    /** The position in the index of an entity with these values. */
    byte[] position(Branch.InIndex<?> branch, @Nullable Object[] values) {
        Index index = branch.index();
        byte[] only = branch.onlyValue();
        byte[] key = only != null ? only : index.keyAmong(values);
        Assert.notNull(key, () -> "The position has a null key, which the index of %s leaves out".formatted(index));
        return Utf8.join(key, idKey(values));
    }

    /** Bytes in the order in which a branch is read. */
    byte[] sortKey(Branch.InIndex<?> branch, Match<?> match) {
        byte[] key = requireNonNull(branch.index().keyAmong(match.values()));
        return directed(Utf8.join(key, ids.keyOf(match.address())), query.descending());
    }

    /** Bytes in the query's order, where null comes after every value. */
    byte[] sortKey(@Nullable Object[] values) {
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        for (Order order : query.orders()) {
            Object value = values[order.property().index()];
            key.write(value == null ? 1 : 0);
            if (value != null) {
                key.writeBytes(directed(
                        ValueKeys.forOrder(order.property(), order.ignoreCase())
                                .orElseThrow()
                                .of(value),
                        order.descending()));
            }
        }
        key.writeBytes(directed(idKey(values), query.descending()));
        return key.toByteArray();
    }

    /**
     * A scroll position may travel as text. So its key is the value only if that can be read back from its own
     * {@code toString()}. For a {@code Date} or a type with a converter, it is the stored text.
     */
    private static @Nullable Object toKey(@Nullable Object value, MappedProperty property) {
        if (value == null || value instanceof String || value instanceof byte[]) {
            return value;
        }
        byte[] stored = requireNonNull(property.strict().encode(value));
        String text = new String(stored, UTF_8);
        boolean storedAsText = Arrays.equals(text.getBytes(UTF_8), stored);
        return storedAsText && !readsAs(value.toString(), stored, property) ? text : value;
    }

    /** A key may have been through JSON or a URL, and so be text or another type of number. */
    private static Object fromKey(Object key, MappedProperty property) {
        if (property.codec().type().isInstance(key)) {
            return key;
        }
        try {
            String text = key.toString();
            return property.type() == byte[].class
                    ? Base64.getDecoder().decode(text)
                    : requireNonNull(property.codec().reader().apply(Utf8.encode(text)));
        } catch (RuntimeException unreadable) {
            throw new IllegalArgumentException(
                    "The position's key '%s' is no %s"
                            .formatted(property.name(), property.type().getSimpleName()),
                    unreadable);
        }
    }

    private static boolean readsAs(String text, byte[] stored, MappedProperty property) {
        try {
            return Arrays.equals(property.strict().encode(fromKey(text, property)), stored);
        } catch (IllegalArgumentException unreadable) {
            return false;
        }
    }

    private byte[] idKey(@Nullable Object[] values) {
        return ids.keyOf(addresses.of(Arguments.check(values[model.id().index()], model.id(), model)));
    }

    private static byte[] directed(byte[] key, boolean descending) {
        return descending ? SortKeys.invert(key) : key;
    }
}
