package dev.flathash.internal.mapping;

import dev.flathash.internal.text.ValueClasses;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import kotlin.reflect.KFunction;
import kotlin.reflect.KParameter;
import kotlin.reflect.jvm.KCallablesJvm;
import kotlin.reflect.jvm.ReflectJvmMapping;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.Parameter;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PreferredConstructor;
import org.springframework.data.mapping.model.ParameterValueProvider;
import org.springframework.util.ReflectionUtils;

/**
 * A Kotlin constructor with defaults or value classes. Spring Data's instantiator takes every null for an omitted
 * argument, so a null that was saved would come back as the default.
 */
final class KotlinConstructor<T> implements Creator<T> {

    private final Class<T> type;
    private final KFunction<?> function;
    private final List<Argument> arguments = new ArrayList<>();
    private final Set<String> optionalParameters = new HashSet<>();

    private KotlinConstructor(PersistentEntity<T, HashProperty> entity, KFunction<?> function) {
        this.type = entity.getType();
        this.function = function;
        KCallablesJvm.setAccessible(function, true);
        List<Parameter<Object, HashProperty>> mapped = Creator.parametersOf(entity);
        for (KParameter parameter : function.getParameters()) {
            arguments.add(new Argument(parameter, mapped.get(arguments.size()), typeOf(parameter)));
            if (parameter.isOptional()) {
                optionalParameters.add(parameter.getName());
            }
        }
    }

    /** Returns null if the type is made in a way that Java could declare too. */
    static <T> @Nullable Creator<T> of(PersistentEntity<T, HashProperty> entity) {
        KFunction<?> function = entity.getInstanceCreatorMetadata() instanceof PreferredConstructor<?, ?> preferred
                ? ReflectJvmMapping.getKotlinFunction(preferred.getConstructor())
                : null;
        boolean special = function != null
                && function.getParameters().stream()
                        .anyMatch(parameter ->
                                parameter.isOptional() || typeOf(parameter).valueClass() != null);
        return special ? new KotlinConstructor<>(entity, Objects.requireNonNull(function)) : null;
    }

    @Override
    public Set<String> optionalParameters() {
        return optionalParameters;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // OMITTED is a marker.
    public T create(ParameterValueProvider<HashProperty> provider) {
        Map<KParameter, @Nullable Object> given = new LinkedHashMap<>();
        for (Argument argument : arguments) {
            Object value = provider.getParameterValue(argument.mapped());
            if (value != OMITTED) {
                given.put(argument.declared(), argument.wrap(value));
            }
        }
        try {
            return type.cast(
                    given.size() == arguments.size()
                            ? function.call(given.values().toArray())
                            : function.callBy(given));
        } catch (Exception ex) {
            // Kotlin throws this checked exception without declaring it.
            ReflectionUtils.rethrowRuntimeException(
                    ex instanceof InvocationTargetException thrown ? thrown.getTargetException() : ex);
            throw new IllegalStateException(ex);
        }
    }

    private static KotlinTypes.Declared typeOf(KParameter parameter) {
        return KotlinTypes.Reflection.declared(parameter.getType());
    }

    private record Argument(KParameter declared, Parameter<Object, HashProperty> mapped, KotlinTypes.Declared type) {

        @Nullable
        Object wrap(@Nullable Object value) {
            Class<?> valueClass = type.valueClass();
            return valueClass == null || (value == null && type.nullable())
                    ? value
                    : ValueClasses.wrap(valueClass, value);
        }
    }
}
