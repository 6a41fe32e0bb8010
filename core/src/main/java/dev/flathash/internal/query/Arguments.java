package dev.flathash.internal.query;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.ValueClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.ResolvableType;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.CollectionUtils;
import org.springframework.util.NumberUtils;

/** Checks the values that a query is given. */
final class Arguments {

    private static final int MAX_VALUES = 100_000;

    private Arguments() {}

    /** Tells whether every value of a type can be compared with a property. Integers of any width can. */
    static boolean fits(Class<?> type, MappedProperty property) {
        Class<?> boxed = ClassUtils.resolvePrimitiveIfNecessary(
                ValueClasses.wrappedBy(ResolvableType.forClass(type)).toClass());
        Class<?> wanted = property.codec().type();
        return wanted.isAssignableFrom(boxed)
                || (MappedProperty.rangeOf(boxed) != null && MappedProperty.rangeOf(wanted) != null);
    }

    /** Tells whether a type is an array or a collection whose elements {@linkplain #fits fit}, or have no type. */
    static boolean holdsFitting(ResolvableType type, MappedProperty property) {
        ResolvableType element = type.isArray()
                ? type.getComponentType()
                : type.as(Iterable.class).getGeneric();
        return (type.isArray() || Iterable.class.isAssignableFrom(type.toClass()))
                && (element.toClass() == Object.class || fits(element.toClass(), property));
    }

    /** Checks each value in an array or an {@code Iterable}. */
    static List<Object> checkAll(@Nullable Object many, MappedProperty property, EntityModel<?> model) {
        Assert.notNull(many, () -> "The values for %s must not be null".formatted(model.describe(property)));
        List<Object> values = new ArrayList<>();
        for (Object value : many instanceof Iterable<?> all ? all : CollectionUtils.arrayToList(many)) {
            Assert.isTrue(
                    values.size() < MAX_VALUES,
                    () -> "A query takes at most 100,000 values for %s".formatted(model.describe(property)));
            values.add(check(value, property, model));
        }
        return values;
    }

    /** Empty if no entity can have the id, as when it is a number beyond the id's type. */
    static Optional<Address> addressOf(Object id, EntityType<?> type) {
        Class<?> wanted = type.model().id().codec().type();
        try {
            Object converted = wanted.isInstance(id)
                    ? id
                    : NumberUtils.convertNumberToTargetClass((Number) id, wanted.asSubclass(Number.class));
            return type.addresses().find(converted);
        } catch (IllegalArgumentException tooLarge) {
            return Optional.empty();
        }
    }

    static IllegalArgumentException nullFor(MappedProperty property, EntityModel<?> model) {
        return new IllegalArgumentException(
                "A query cannot compare %s with null, which is not indexed.".formatted(model.describe(property))
                        + " If null should match any value, call a query without that condition.");
    }

    static Object check(@Nullable Object given, MappedProperty property, EntityModel<?> model) {
        Object value = ValueClasses.unwrap(given);
        if (value == null) {
            throw nullFor(property, model);
        }
        Assert.isTrue(
                fits(value.getClass(), property),
                () -> "%s is a %s, but the given value is a %s"
                        .formatted(
                                model.describe(property),
                                property.type().getSimpleName(),
                                value.getClass().getSimpleName()));
        return value;
    }
}
