package dev.flathash.internal.mapping;

import java.beans.PropertyDescriptor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.core.ResolvableType;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.projection.ProjectionFactory;
import org.springframework.data.projection.SpelAwareProxyProjectionFactory;
import org.springframework.util.Assert;
import org.springframework.util.ClassUtils;

/** Matches records, classes and interfaces with the properties of one entity type. */
public final class Projections {

    private final Class<?> entityType;
    private final PropertyLookup lookup;
    private final HashMappingContext mapping;

    Projections(Class<?> entityType, PropertyLookup lookup, HashMappingContext mapping) {
        this.entityType = entityType;
        this.lookup = lookup;
        this.mapping = mapping;
    }

    public <P> Projection<P> of(Class<P> type) {
        Assert.isTrue(
                !BeanUtils.isSimpleProperty(type) && !type.getName().startsWith("java."),
                () -> type.getName() + " is no projection. Read a single property with get(id, property).");
        return type.isInterface() ? ofInterface(type) : ofClass(type);
    }

    private <P> Projection<P> ofClass(Class<P> type) {
        PersistentEntity<P, HashProperty> entity = mapping.entity(type);
        List<HashProperty> properties = HashMappingContext.propertiesOf(entity);
        Problems problems = new Problems(type, "");
        ShapeRules.checkCreation(entity, properties, problems);
        problems.throwIfAny();
        List<MappedProperty> sources = properties.stream()
                .map(property ->
                        matching(type, property.getName(), property.fullType(), lookup.named(property.getName())))
                .toList();
        return new Projection<>(sources, mapping.instancesOf(entity, HashProperty::isNonNull)::create);
    }

    private <P> Projection<P> ofInterface(Class<P> type) {
        ProjectionFactory proxies = new SpelAwareProxyProjectionFactory();
        List<PropertyDescriptor> getters =
                proxies.getProjectionInformation(type).getInputProperties();
        Set<String> served =
                getters.stream().map(getter -> getter.getReadMethod().getName()).collect(Collectors.toSet());
        for (Method method : type.getMethods()) {
            Assert.isTrue(
                    !Modifier.isAbstract(method.getModifiers())
                            || (served.contains(method.getName()) && method.getAnnotation(Value.class) == null),
                    () -> "Method %s of projection %s is no plain getter. Make it one, or a default method."
                            .formatted(method.getName(), type.getName()));
        }
        List<MappedProperty> sources =
                getters.stream().map(getter -> source(type, getter)).toList();
        return new Projection<>(sources, (values, key) -> {
            Map<String, @Nullable Object> byName = new HashMap<>();
            for (int i = 0; i < values.length; i++) {
                Object value = values[i];
                PropertyDescriptor getter = getters.get(i);
                byName.put(getter.getName(), value != null ? value : Instances.defaultOf(getter.getPropertyType()));
            }
            return proxies.createProjection(type, byName);
        });
    }

    /** A getter may wrap its property in an {@code Optional}. */
    private MappedProperty source(Class<?> projection, PropertyDescriptor getter) {
        Method method = getter.getReadMethod();
        MappedProperty source = Stream.of(method.getName(), getter.getName())
                .map(lookup::named)
                .filter(Objects::nonNull)
                .findFirst()
                .orElseGet(() -> lookup.behindGetter(getter.getName()));
        ResolvableType returned = ResolvableType.forMethodReturnType(method, projection);
        boolean wrapped = returned.toClass() == Optional.class && source != null && source.type() != Optional.class;
        return matching(projection, getter.getName(), wrapped ? returned.getGeneric() : returned, source);
    }

    private MappedProperty matching(
            Class<?> projection, String name, ResolvableType wanted, @Nullable MappedProperty source) {
        Assert.notNull(
                source,
                () -> "Projection %s has a property '%s', which %s lacks"
                        .formatted(projection.getName(), name, entityType.getName()));
        List<HashProperty> entityProperties = HashMappingContext.propertiesOf(mapping.entity(entityType));
        ResolvableType stored = entityProperties.get(source.index()).fullType();
        Assert.isTrue(
                ClassUtils.resolvePrimitiveIfNecessary(wanted.toClass())
                                .isAssignableFrom(source.codec().type())
                        && (!wanted.hasGenerics() || wanted.isAssignableFrom(stored)),
                () -> "Property '%s' of projection %s must be a %s, as in %s"
                        .formatted(name, projection.getName(), stored, entityType.getName()));
        return source;
    }
}
