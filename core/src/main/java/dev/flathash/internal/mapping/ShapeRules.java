package dev.flathash.internal.mapping;

import dev.flathash.HashRuleViolationException.Rule;
import dev.flathash.Overflow;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Utf8;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.mapping.InstanceCreatorMetadata;
import org.springframework.data.mapping.Parameter;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Checks that a type is flat, and that each of its properties can be written and read back. */
final class ShapeRules {

    private static final Set<Class<?>> VERSION_TYPES = Set.of(long.class, Long.class, int.class, Integer.class);

    private final Codecs codecs;
    private final RuleSettings limits;
    private final Problems problems;

    ShapeRules(Codecs codecs, RuleSettings limits, Problems problems) {
        this.codecs = codecs;
        this.limits = limits;
        this.problems = problems;
    }

    /** Finds the id: by Spring Data's annotation, else by JPA's, else by its name. */
    @Nullable
    HashProperty findId(PersistentEntity<?, HashProperty> entity, List<HashProperty> properties) {
        if (entity.hasIdProperty()) {
            return entity.getIdProperty();
        }
        List<HashProperty> candidates = properties.stream()
                .filter(property ->
                        property.annotation("jakarta.persistence.Id").isPresent()
                                || property.getName().equals("id"))
                .toList();
        if (candidates.size() == 1) {
            return candidates.get(0);
        }
        String found = candidates.isEmpty() ? "no id" : "several properties that could be its id";
        problems.add(null, "has " + found + ". Annotate one property with org.springframework.data.annotation.Id.");
        return null;
    }

    void check(PersistentEntity<?, HashProperty> entity, List<HashProperty> properties, @Nullable HashProperty id) {
        checkCreation(entity, properties, problems);
        Set<String> taken = new HashSet<>();
        for (HashProperty property : properties) {
            checkFlat(property);
            checkRoles(property, property.equals(id));
            checkName(property, property.fieldName(), taken);
            if (property.isAnnotationPresent(Overflow.class)) {
                checkName(property, property.fieldName() + "@", taken);
            }
        }
        properties.forEach(property -> property.aliases().forEach(alias -> checkAlias(property, alias, taken)));
    }

    /** Checks that an instance can be made from the values of its properties. */
    static void checkCreation(
            PersistentEntity<?, HashProperty> entity, List<HashProperty> properties, Problems problems) {
        InstanceCreatorMetadata<HashProperty> creator = entity.getInstanceCreatorMetadata();
        if (creator == null || Modifier.isAbstract(entity.getType().getModifiers())) {
            problems.add(
                    null,
                    "cannot be created. Make it concrete, and give it one constructor, one without parameters, or one"
                            + " with @PersistenceCreator.");
            return;
        }
        for (Parameter<Object, HashProperty> parameter : Creator.parametersOf(entity)) {
            String name = parameter.getName();
            if (name == null || name.startsWith("this$") || ReflectionUtils.findField(entity.getType(), name) == null) {
                problems.add(
                        null,
                        "has a constructor parameter " + (name == null ? "without a name" : "'" + name + "'")
                                + " that is no property. Name parameters as their properties, compile with -parameters,"
                                + " and make a nested class static.");
                return;
            }
        }
        Map<String, HashProperty> byName = new HashMap<>();
        for (HashProperty property : properties) {
            HashProperty hiding = byName.putIfAbsent(property.getName(), property);
            if (hiding != null) {
                problems.add(
                        hiding,
                        "hides a field of %s. Remove or rename one of the two."
                                .formatted(property.getRequiredField()
                                        .getDeclaringClass()
                                        .getSimpleName()));
            }
            if (property.isImmutable() && property.getWither() == null && !entity.isCreatorArgument(property)) {
                problems.add(
                        property,
                        "is final and no constructor parameter, so it cannot be read back. Add it to the constructor,"
                                + " or mark it @Transient.");
            }
        }
        for (Parameter<Object, HashProperty> parameter : Creator.parametersOf(entity)) {
            HashProperty property = byName.get(parameter.getName());
            if (property != null
                    && !ClassUtils.resolvePrimitiveIfNecessary(parameter.getRawType())
                            .isAssignableFrom(ClassUtils.resolvePrimitiveIfNecessary(property.getType()))) {
                problems.add(
                        property,
                        "is a %s, and its constructor parameter a %s, so it cannot be read back. Give both one type."
                                .formatted(
                                        property.getType().getSimpleName(),
                                        parameter.getRawType().getSimpleName()));
            }
        }
    }

    private void checkFlat(HashProperty property) {
        if (ReferenceRules.isEntityReference(property)
                || property.codecIn(codecs).isPresent()) {
            return;
        }
        String advice = property.isCollectionLike() || property.isMap()
                ? "Give its items a hash of their own, such as HashCounters"
                : "Replace it with a property for each of its parts";
        problems.add(
                Rule.NESTED_DATA,
                property,
                ("is nested data: %s has no text form. %s, register converters to text and back in a HashConversions"
                                + " bean, or mark it @Transient.")
                        .formatted(property.valueType().getSimpleName(), advice));
    }

    private void checkRoles(HashProperty property, boolean id) {
        long roles = Stream.of(
                        id,
                        property.isTimeToLive(),
                        property.isVersionProperty(),
                        property.isAnnotationPresent(Overflow.class),
                        property.isSingleUse())
                .filter(Boolean::booleanValue)
                .count();
        if (roles > 1) {
            problems.add(
                    property,
                    "can be only one of @Id, @Version, @TimeToLive, @Overflow, and @SingleUse or @ExpiresAfter.");
        }
        if (property.isVersionProperty() && !VERSION_TYPES.contains(property.getType())) {
            problems.add(property, "is a @Version, so it must be a long or an int.");
        }
        if (!property.isWritable() && !property.isTimeToLive()) {
            problems.add(
                    property,
                    "is a @ReadOnlyProperty, which is not supported. Remove the annotation, or read a part of an"
                            + " entity through a projection.");
        }
    }

    private void checkName(HashProperty property, String field, Set<String> taken) {
        int bytes = Utf8.encode(field).length;
        if (field.isBlank()) {
            problems.add(property, "has a blank @HashField.");
        } else if (!taken.add(field)) {
            problems.add(
                    property,
                    "needs the field " + Utf8.quote(field) + ", as another property does. Rename one with @HashField.");
        } else if (bytes > limits.maxValueBytes()) {
            problems.add(
                    Rule.VALUE_SIZE,
                    property,
                    ("has a field name of %d bytes, and %d are allowed. Shorten it with @HashField, or raise"
                                    + " maxValueBytes.")
                            .formatted(bytes, limits.maxValueBytes()));
        }
    }

    private void checkAlias(HashProperty property, String alias, Set<String> taken) {
        if (alias.isBlank() || alias.startsWith("@") || alias.endsWith("@")) {
            problems.add(property, "has an alias that is blank, or starts or ends with @ as FlatHash's own fields do.");
        } else if (!taken.add(alias)) {
            problems.add(
                    property,
                    "has the alias %s, which is already a field or an alias. Use each name once."
                            .formatted(Utf8.quote(alias)));
        }
    }
}
