package dev.flathash.internal.mapping;

import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.springframework.data.mapping.Parameter;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.model.EntityInstantiator;
import org.springframework.data.mapping.model.EntityInstantiators;
import org.springframework.data.mapping.model.ParameterValueProvider;

/** The constructor or factory method that makes instances of a type. */
interface Creator<T> {

    /** An argument that leaves an optional parameter to its default. */
    Object OMITTED = new Object();

    static <T> Creator<T> of(PersistentEntity<T, HashProperty> entity, EntityInstantiators instantiators) {
        Creator<T> kotlin = KotlinTypes.canReflect(entity.getType()) ? KotlinConstructor.of(entity) : null;
        if (kotlin != null) {
            return kotlin;
        }
        EntityInstantiator generated = instantiators.getInstantiatorFor(entity);
        return arguments -> generated.createInstance(entity, arguments);
    }

    /** The parameters that stand in the source, without the marker that Kotlin adds where one is a value class. */
    static List<Parameter<Object, HashProperty>> parametersOf(PersistentEntity<?, HashProperty> entity) {
        return Objects.requireNonNull(entity.getInstanceCreatorMetadata()).getParameters().stream()
                .filter(parameter ->
                        !parameter.getRawType().getName().equals("kotlin.jvm.internal.DefaultConstructorMarker"))
                .toList();
    }

    /** The names of the parameters that have a default. */
    default Set<String> optionalParameters() {
        return Set.of();
    }

    T create(ParameterValueProvider<HashProperty> arguments);
}
