package dev.flathash.internal.mapping;

import dev.flathash.HashRuleViolationException.Rule;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.util.Assert;

/** A flat type that is no entity: it has no id and is never saved, but is read from fields in the same way. */
public record FlatType<T>(List<MappedProperty> properties, Instances<T> instances) {

    /**
     * Maps a type that is read from a keyspace.
     *
     * @throws EntityShapeException if it is not flat, or cannot be created
     */
    public static <T> FlatType<T> of(Class<T> type, String keyspace, Codecs codecs) {
        Assert.isTrue(
                !type.isArray() && !type.isEnum() && !type.getName().startsWith("java."),
                () -> type.getName() + " has no properties to read. Declare a record with one for each field.");
        HashMappingContext mapping = new HashMappingContext(codecs.redactor());
        PersistentEntity<T, HashProperty> entity = mapping.entity(type);
        List<HashProperty> properties = HashMappingContext.propertiesOf(entity);
        Problems problems = new Problems(type, keyspace);
        ShapeRules.checkCreation(entity, properties, problems);
        List<MappedProperty> mapped = new ArrayList<>();
        for (HashProperty property : properties) {
            Class<?> declared = property.valueType();
            byte[] field = Utf8.encode(property.fieldName());
            property.codecIn(codecs)
                    .ifPresentOrElse(
                            codec -> mapped.add(new MappedProperty(
                                    mapped.size(),
                                    property.getName(),
                                    declared,
                                    field,
                                    property.aliases().stream()
                                            .map(Utf8::encode)
                                            .toList(),
                                    codec,
                                    codec,
                                    null,
                                    false,
                                    null,
                                    null,
                                    codecs.redactor())),
                            () -> problems.add(
                                    Rule.NESTED_DATA,
                                    property,
                                    ("is nested data: %s has no text form. Replace it with a property for each of its"
                                                    + " parts, or register converters in a HashConversions bean.")
                                            .formatted(declared.getSimpleName())));
        }
        problems.throwIfAny();
        return new FlatType<>(List.copyOf(mapped), mapping.instancesOf(entity, HashProperty::isNonNull));
    }
}
