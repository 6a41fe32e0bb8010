package dev.flathash.internal.mapping;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.text.Utf8;
import dev.flathash.internal.text.ValueClasses;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.data.mapping.Parameter;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.mapping.model.MappingInstantiationException;
import org.springframework.data.mapping.model.ParameterValueProvider;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Takes objects of one type apart into arrays of values, and puts them together again. */
public final class Instances<T> {

    private final PersistentEntity<T, HashProperty> entity;
    private final Creator<T> creator;
    private final Redactor redactor;
    private final Set<String> optionalParameters;
    private final HashProperty[] properties;

    /** The stored parameters, under their own instances of their names, which compare fastest. */
    private final Map<String, Integer> indexByName = new HashMap<>();

    private final int[] setAfterCreation;
    private final boolean[] keepsDefault;

    Instances(
            PersistentEntity<T, HashProperty> entity,
            Creator<T> creator,
            Redactor redactor,
            Predicate<HashProperty> keepsDefault) {
        List<HashProperty> properties = HashMappingContext.propertiesOf(entity);
        this.entity = entity;
        this.redactor = redactor;
        this.keepsDefault = new boolean[properties.size()];
        this.creator = creator;
        this.optionalParameters = creator.optionalParameters();
        this.properties = properties.toArray(HashProperty[]::new);
        for (int i = 0; i < properties.size(); i++) {
            this.keepsDefault[i] = keepsDefault.test(properties.get(i));
        }
        List<String> names = properties.stream().map(HashProperty::getName).toList();
        Creator.parametersOf(entity).stream()
                .filter(parameter -> names.contains(parameter.getName()))
                .forEach(parameter -> indexByName.put(parameter.getName(), names.indexOf(parameter.getName())));
        this.setAfterCreation = IntStream.range(0, properties.size())
                .filter(i -> !entity.isCreatorArgument(properties.get(i)))
                .toArray();
    }

    static @Nullable Object defaultOf(Class<?> type) {
        return type.isPrimitive() ? Array.get(Array.newInstance(type, 1), 0) : null;
    }

    /** Returns the instance itself, or the one that a Hibernate proxy stands for. */
    public T target(T given) {
        Assert.notNull(given, "An entity must not be null");
        if (given.getClass() == entity.getType()) {
            return given;
        }
        Object instance = HibernateProxies.unwrap(given);
        if (ClassUtils.getUserClass(instance) != entity.getType()) {
            throw new IllegalArgumentException("A %s cannot be stored as a %s: it would not come back as what it was."
                    .formatted(instance.getClass().getName(), entity.getName()));
        }
        return entity.getType().cast(instance);
    }

    public @Nullable Object[] valuesOf(T given) {
        T instance = target(given);
        PersistentPropertyAccessor<T> accessor = entity.getPropertyAccessor(instance);
        @Nullable Object[] values = new @Nullable Object[properties.length];
        for (int i = 0; i < values.length; i++) {
            values[i] = get(accessor, properties[i]);
        }
        return values;
    }

    /** Returns a value as the application declares it, which differs for a Kotlin value class. */
    public @Nullable Object asDeclared(MappedProperty property, @Nullable Object value) {
        Class<?> valueClass = properties[property.index()].valueClass();
        return valueClass == null || value == null ? value : ValueClasses.wrap(valueClass, value);
    }

    /** Tells whether an instance could not be made, or would break Kotlin's promise, without the property. */
    public boolean needsValue(MappedProperty property) {
        return properties[property.index()].isNonNull() && property.declaredDefault() == null;
    }

    /** Creates an instance from what was read at a key. A null overrides an initializer, unless defaults are kept. */
    public T create(@Nullable Object[] values, byte[] key) {
        try {
            return build(values, null);
        } catch (RuntimeException ex) {
            // Spring Data's own message would print every value.
            throw new DataRetrievalFailureException(
                    "%s does not accept what is stored at key %s%s"
                            .formatted(entity.getName(), redactor.quote(key), missingIn(values)),
                    redactor.redactCause(ex instanceof MappingInstantiationException ? ex.getCause() : ex));
        }
    }

    /** Gives an instance the value at an index: in place if it can be set, else in a copy made of all the values. */
    public T with(T given, @Nullable Object[] values, int index) {
        T instance = target(given);
        HashProperty property = properties[index];
        if (property.isImmutable() && property.getWither() == null) {
            return copy(instance, values);
        }
        PersistentPropertyAccessor<T> accessor = entity.getPropertyAccessor(instance);
        set(accessor, property, values[index]);
        return accessor.getBean();
    }

    /** Makes an instance of the values, with the original's arguments for the constructor's other parameters. */
    public T copy(T original, @Nullable Object[] values) {
        return build(values, original);
    }

    /** Returns the value that the class gives one property, when its constructor is given the other values. */
    @Nullable
    Object initialValue(int index, @Nullable Object[] others) {
        @Nullable Object[] values = others.clone();
        values[index] = null;
        T instance = creator.create(new Arguments(values, null, each -> each == index));
        return get(entity.getPropertyAccessor(instance), properties[index]);
    }

    /** Tells whether the class can give a property a value by itself. */
    boolean mayHaveDefault(HashProperty property) {
        return !entity.isCreatorArgument(property) || optionalParameters.contains(property.getName());
    }

    boolean isParameter(int index) {
        return entity.isCreatorArgument(properties[index]);
    }

    boolean keepsDefault(int index) {
        return keepsDefault[index];
    }

    private String missingIn(@Nullable Object[] values) {
        return IntStream.range(0, properties.length)
                .filter(i -> values[i] == null && properties[i].isNonNull() && !mayHaveDefault(properties[i]))
                .mapToObj(i -> ". Its field %s is missing: make the property nullable, or give it a default"
                        .formatted(Utf8.quote(properties[i].fieldName())))
                .findFirst()
                .orElse("");
    }

    private T build(@Nullable Object[] values, @Nullable T original) {
        T instance = creator.create(new Arguments(values, original, index -> original == null && keepsDefault[index]));
        if (setAfterCreation.length == 0) {
            return instance;
        }
        PersistentPropertyAccessor<T> accessor = entity.getPropertyAccessor(instance);
        for (int index : setAfterCreation) {
            Object value = values[index];
            if (value != null || original != null || !keepsDefault[index]) {
                set(accessor, properties[index], value != null ? value : defaultOf(properties[index].getType()));
            }
        }
        return accessor.getBean();
    }

    private static @Nullable Object get(PersistentPropertyAccessor<?> accessor, HashProperty property) {
        Object value = accessor.getProperty(property);
        return property.valueClass() == null ? value : ValueClasses.unwrap(value);
    }

    /** Spring Data would wrap a value class as {@code copy} takes it, which is not how its field holds it. */
    private static void set(PersistentPropertyAccessor<?> accessor, HashProperty property, @Nullable Object value) {
        if (property.valueClass() == null) {
            accessor.setProperty(property, value);
        } else {
            Field field = property.getRequiredField();
            ReflectionUtils.makeAccessible(field);
            ReflectionUtils.setField(
                    field, accessor.getBean(), value == null ? null : ValueClasses.wrap(field.getType(), value));
        }
    }

    /** A constructor's arguments. One that is not stored comes from the original of a copy, if there is one. */
    private final class Arguments implements ParameterValueProvider<HashProperty> {

        private final @Nullable Object[] values;
        private final @Nullable T original;
        private final IntPredicate omitsNull;

        Arguments(@Nullable Object[] values, @Nullable T original, IntPredicate omitsNull) {
            this.values = values;
            this.original = original;
            this.omitsNull = omitsNull;
        }

        @Override
        @SuppressWarnings("unchecked") // The shape rules have matched each parameter with a property.
        public <V> @Nullable V getParameterValue(Parameter<V, HashProperty> parameter) {
            String name = requireNonNull(parameter.getName());
            Integer index = indexByName.get(name);
            Object value = index != null ? values[index] : transientValue(name);
            if (value != null) {
                return (V) value;
            }
            boolean omitted =
                    optionalParameters.contains(name) && (index != null ? omitsNull.test(index) : original == null);
            return (V) (omitted ? Creator.OMITTED : defaultOf(parameter.getRawType()));
        }

        private @Nullable Object transientValue(String name) {
            Field field = original == null ? null : ReflectionUtils.findField(entity.getType(), name);
            if (field == null) {
                return null;
            }
            ReflectionUtils.makeAccessible(field);
            return ValueClasses.unwrap(ReflectionUtils.getField(field, original));
        }
    }
}
