package dev.flathash.internal.mapping;

import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.data.core.PropertyReference;
import org.springframework.util.Assert;
import org.springframework.util.ReflectionUtils;
import org.springframework.util.StringUtils;

/** Finds the property that a method reference or lambda names. */
public final class PropertyLookup {

    private final Class<?> type;
    private final Map<String, MappedProperty> byName;

    /** Spring Data resolves a reference under a global lock. A lambda that captures nothing names one property. */
    private final Map<Class<?>, MappedProperty> byLambda = new ConcurrentHashMap<>();

    PropertyLookup(Class<?> type, List<MappedProperty> properties) {
        this.type = type;
        this.byName = properties.stream().collect(Collectors.toUnmodifiableMap(MappedProperty::name, p -> p));
    }

    public MappedProperty find(PropertyReference<?, ?> reference) {
        Assert.notNull(reference, "A property must not be null");
        MappedProperty property = byLambda.get(reference.getClass());
        if (property == null) {
            property = resolve(reference);
            if (reference.getClass().isSynthetic() && reference.getClass().getDeclaredFields().length == 0) {
                byLambda.put(reference.getClass(), property);
            }
        }
        return property;
    }

    public @Nullable MappedProperty named(String name) {
        return byName.get(name);
    }

    private MappedProperty resolve(PropertyReference<?, ?> reference) {
        String kotlinName = KotlinTypes.propertyIn(reference);
        MappedProperty exact = byName.get(kotlinName != null ? kotlinName : methodName(reference));
        if (exact != null) {
            return exact;
        }
        String name = nameOf(reference);
        MappedProperty property = behindGetter(name);
        Assert.notNull(property, () -> "%s has no stored property '%s'".formatted(type.getSimpleName(), name));
        return property;
    }

    /**
     * Finds a property by the name that Spring derives from its getter, which loses a part of the spelling: {@code
     * isVip} becomes {@code vip}, even in a record, and the getter of {@code eTag} gives {@code ETag}.
     */
    @Nullable
    MappedProperty behindGetter(String name) {
        List<MappedProperty> candidates = byName.values().stream()
                .filter(property -> StringUtils.capitalize(property.name()).equals(StringUtils.capitalize(name))
                        || property.name().equalsIgnoreCase("is" + name)
                        || property.name().equalsIgnoreCase("get" + name))
                .toList();
        Assert.isTrue(
                candidates.size() <= 1,
                () -> "'%s' could mean several properties of %s. Use a method reference to the one you mean."
                        .formatted(name, type.getSimpleName()));
        return candidates.isEmpty() ? null : candidates.get(0);
    }

    private String nameOf(PropertyReference<?, ?> reference) {
        try {
            return reference.getName();
        } catch (RuntimeException ex) {
            throw new IllegalArgumentException(
                    "Name a property of %s by a method reference to its accessor".formatted(type.getSimpleName()), ex);
        }
    }

    private static String methodName(PropertyReference<?, ?> reference) {
        Method serialize = ReflectionUtils.findMethod(reference.getClass(), "writeReplace");
        if (serialize == null) {
            return "";
        }
        ReflectionUtils.makeAccessible(serialize);
        return ReflectionUtils.invokeMethod(serialize, reference) instanceof SerializedLambda lambda
                ? lambda.getImplMethodName()
                : "";
    }
}
