package dev.flathash.internal.mapping;

import dev.flathash.ExpiresAfter;
import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.Overflow;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.keys.Keyspaces;
import dev.flathash.internal.keys.TestPrefixes;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.text.Codecs;
import dev.flathash.internal.text.Durations;
import dev.flathash.internal.text.FieldCodecs;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.core.KotlinDetector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.data.annotation.CreatedBy;
import org.springframework.data.annotation.CreatedDate;
import org.springframework.data.annotation.LastModifiedBy;
import org.springframework.data.annotation.LastModifiedDate;
import org.springframework.data.domain.AuditorAware;
import org.springframework.data.mapping.MappingException;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.util.Assert;

/** Builds the model of an entity type, or reports everything that is wrong with it. */
public final class EntityModels {

    private static final String INDEXED = "org.springframework.data.redis.core.index.Indexed";

    private final HashContext context;
    private final Codecs codecs;
    private final HashMappingContext mapping;
    private final BiFunction<Class<?>, HashEntity, List<String>> featureRules;

    /** {@code featureRules} tells what else is wrong with a type, each in words that go on from the type's name. */
    public EntityModels(HashContext context, BiFunction<Class<?>, HashEntity, List<String>> featureRules) {
        this.context = context;
        this.codecs = context.codecs();
        this.mapping = new HashMappingContext(codecs.redactor());
        this.featureRules = featureRules;
    }

    /**
     * Returns the model of a type.
     *
     * @throws EntityShapeException if the type breaks a shape rule
     */
    public <T> EntityModel<T> of(Class<T> type) {
        HashEntity declared = AnnotatedElementUtils.findMergedAnnotation(type, HashEntity.class);
        Assert.notNull(declared, () -> type.getName() + " is not annotated with @HashEntity");
        Problems problems = new Problems(type, declared.value());
        PersistentEntity<T, HashProperty> entity = introspect(type, problems);
        List<HashProperty> properties = HashMappingContext.propertiesOf(entity);

        problems.attempt(null, () -> Keyspaces.checkEntityName(declared.value()));
        RuleSettings limits = limits(declared, problems);
        LifetimeRules lifetimes = new LifetimeRules(type, properties, problems);
        Duration ttl = lifetimes.ofType(declared, text -> duration(text, "ttl", null, problems));
        featureRules.apply(type, declared).forEach(complaint -> problems.add(null, complaint));
        ShapeRules shape = new ShapeRules(codecs, limits, problems);
        HashProperty id = shape.findId(entity, properties);
        shape.check(entity, properties, id);
        ReferenceRules.check(properties, id, limits.referenceWords(), problems);
        boolean auditing = context.auditing();
        AuditorAware<?> auditor = context.auditor();
        IgnoredAnnotations annotations = new IgnoredAnnotations(entity, problems, auditing, auditor != null);
        annotations.check(properties);
        annotations.checkRedisHash(
                declared.value(), TestPrefixes.strip(context.keyspaces().prefix()), ttl);
        List<MappedProperty> plain = map(properties, id, limits, declared.layout(), problems);
        problems.throwIfAny();

        DeclaredDefaults<T> defaults = new DeclaredDefaults<>(entity, id, declared.defaults(), mapping);
        List<MappedProperty> mapped = defaults.addTo(plain, problems);
        AuditingRules audited = new AuditingRules(properties, mapped, id, problems);
        AuditedDate created = auditing ? audited.date(CreatedDate.class) : null;
        AuditedDate modified = auditing ? audited.date(LastModifiedDate.class) : null;
        Auditors auditors = auditing && auditor != null && !annotations.isStoredElsewhere()
                ? new Auditors(audited.auditor(CreatedBy.class), audited.auditor(LastModifiedBy.class), auditor)
                : Auditors.NONE;
        checkKotlin(type, properties, problems);
        problems.throwIfAny();

        PropertyLookup lookup = new PropertyLookup(type, mapped);
        return new EntityModel<>(
                type,
                declared.value(),
                declared.layout(),
                limits,
                ttl,
                declared.expiry(),
                lifetimes.ofEntities(mapped, ttl),
                mapped,
                mapped.get(properties.indexOf(id)),
                entity.hasVersionProperty() ? mapped.get(properties.indexOf(entity.getVersionProperty())) : null,
                created,
                modified,
                auditors,
                indexed(properties, mapped, annotations.isRedisHash()),
                defaults.instances(),
                lookup,
                new Projections(type, lookup, mapping));
    }

    private <T> PersistentEntity<T, HashProperty> introspect(Class<T> type, Problems problems) {
        try {
            return mapping.entity(type);
        } catch (MappingException ex) {
            Throwable cause = ex.getCause() != null ? ex.getCause() : ex;
            problems.add(null, "cannot be mapped: " + cause.getMessage());
            throw problems.toException();
        }
    }

    private void checkKotlin(Class<?> type, List<HashProperty> properties, Problems problems) {
        if (KotlinDetector.isKotlinType(type) && !KotlinTypes.canReflect(type)) {
            problems.addWithStep(
                    null,
                    "is a Kotlin class, whose defaults and nullability cannot be seen. Add kotlin-reflect.",
                    KotlinTypes.UPGRADE_STEP);
        }
        for (HashProperty property : properties) {
            Class<?> valueClass = property.valueClass();
            if (valueClass != null
                    && KotlinTypes.isOwnValueClass(valueClass)
                    && codecs.find(valueClass).isEmpty()) {
                problems.addWithStep(
                        property,
                        ("would be stored as the bits inside its %s, which other programs and indexes misread. Register"
                                        + " converters for it in a HashConversions bean.")
                                .formatted(valueClass.getName()),
                        KotlinTypes.UPGRADE_STEP);
            }
        }
    }

    private RuleSettings limits(HashEntity declared, Problems problems) {
        RuleSettings rules = context.rules();
        RuleSettings limits = problems.attempt(
                null,
                () -> rules.withMaxFields(declared.maxFields() == 0 ? rules.maxFields() : declared.maxFields())
                        .withMaxValueBytes(
                                declared.maxValueBytes() == 0 ? rules.maxValueBytes() : declared.maxValueBytes()));
        return limits != null ? limits : rules;
    }

    private @Nullable Duration duration(String text, String what, @Nullable HashProperty property, Problems problems) {
        return problems.attempt(
                property, () -> Durations.parse(context.placeholders().apply(text), what));
    }

    /** The {@code @Indexed} of a {@code @RedisHash} asks for that library's sets, and not for an index of ours. */
    private static Map<MappedProperty, HashIndex> indexed(
            List<HashProperty> properties, List<MappedProperty> mapped, boolean redisHash) {
        Map<MappedProperty, HashIndex> indexed = new LinkedHashMap<>();
        for (MappedProperty property : mapped) {
            HashProperty source = properties.get(property.index());
            HashIndex declared = source.findAnnotation(HashIndex.class);
            if (declared != null) {
                indexed.put(property, declared);
            } else if (!redisHash && source.annotation(INDEXED).isPresent()) {
                indexed.put(property, MergedAnnotation.of(HashIndex.class).synthesize());
            }
        }
        return indexed;
    }

    /** Leaves out a property without a codec, which the shape rules have reported. */
    private List<MappedProperty> map(
            List<HashProperty> properties,
            @Nullable HashProperty id,
            RuleSettings limits,
            HashEntity.Layout layout,
            Problems problems) {
        List<MappedProperty> mapped = new ArrayList<>();
        int spills = 0;
        for (HashProperty property : properties) {
            ExpiresAfter expires = property.findAnnotation(ExpiresAfter.class);
            Duration lifetime = expires == null ? null : duration(expires.value(), "@ExpiresAfter", property, problems);
            byte[] field = Utf8.encode(property.fieldName());
            MappedProperty.Spill spill = property.isAnnotationPresent(Overflow.class)
                    ? new MappedProperty.Spill(++spills, EntitySchema.markerOf(field))
                    : null;
            property.codecIn(codecs)
                    .map(codec ->
                            property.equals(id) || spill != null ? codec : Codecs.within(codec, limits.maxValueBytes()))
                    .ifPresent(codec -> mapped.add(new MappedProperty(
                            mapped.size(),
                            property.getName(),
                            property.valueType(),
                            field,
                            property.aliases().stream().map(Utf8::encode).toList(),
                            codec,
                            property.equals(id) || property.isVersionProperty() ? codec : FieldCodecs.of(codec, layout),
                            spill,
                            property.isSingleUse(),
                            lifetime == null ? null : Utf8.encode(lifetime.toMillis()),
                            null,
                            codecs.redactor())));
        }
        return List.copyOf(mapped);
    }
}
