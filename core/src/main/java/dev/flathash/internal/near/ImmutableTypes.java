package dev.flathash.internal.near;

import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.util.ClassUtils;

/** Tells the types whose instances no caller can change. When in doubt, a type is not one of them. */
final class ImmutableTypes {

    private static final Set<Class<?>> VALUES = Set.of(String.class, BigDecimal.class, BigInteger.class, UUID.class);
    private static final Set<Class<?>> LISTS =
            Set.copyOf(List.of(List.of().getClass(), List.of(1).getClass()));

    private ImmutableTypes() {}

    /** Tells whether a type is an immutable value, or a record of such values. Transient components count too. */
    static boolean includes(Class<?> type) {
        return isValue(type)
                || (type.isRecord()
                        && Arrays.stream(type.getRecordComponents())
                                .map(RecordComponent::getType)
                                .allMatch(ImmutableTypes::isValue));
    }

    /** Accepts an object of such a type, and a list of them that {@code List.of} or {@code Stream.toList} made. */
    static boolean isImmutable(Object value) {
        return value instanceof List<?> items
                ? LISTS.contains(items.getClass())
                        && items.stream().allMatch(item -> item == null || includes(item.getClass()))
                : includes(value.getClass());
    }

    private static boolean isValue(Class<?> type) {
        return ClassUtils.isPrimitiveOrWrapper(type)
                || type.isEnum()
                || VALUES.contains(type)
                || (!type.isArray() && type.getPackageName().equals("java.time"));
    }
}
