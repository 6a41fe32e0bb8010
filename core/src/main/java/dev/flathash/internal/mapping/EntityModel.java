package dev.flathash.internal.mapping;

import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.text.Redactor;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entity type that has passed the shape rules.
 *
 * @param limits the application's rules, with those of the annotation in their place
 * @param ttl the declared lifetime, if any
 * @param ownLifetime what takes its place for each entity, if anything
 * @param created null unless auditing is on, as {@code modified} is
 */
public record EntityModel<T>(
        Class<T> type,
        String keyspace,
        HashEntity.Layout layout,
        RuleSettings limits,
        @Nullable Duration ttl,
        Expiry expiry,
        @Nullable OwnLifetime ownLifetime,
        List<MappedProperty> properties,
        MappedProperty id,
        @Nullable MappedProperty version,
        @Nullable AuditedDate created,
        @Nullable AuditedDate modified,
        Auditors auditors,
        Map<MappedProperty, HashIndex> indexed,
        Instances<T> instances,
        PropertyLookup lookup,
        Projections projections) {

    /** The field that stands for an id that is too long to be stored in one. */
    public static final String LONG_ID_FIELD = "@id";

    /** The {@code @Overflow} properties, in the order of their keys. */
    public List<MappedProperty> overflowing() {
        return properties.stream().filter(property -> property.spill() != null).toList();
    }

    /**
     * Tells whether a property's field stays until a write removes it. Such a field keeps its hash in existence, so the
     * id need not be stored.
     */
    public boolean isLasting(MappedProperty property) {
        return !property.equals(id)
                && property.lifetime() == null
                && (ownLifetime == null || !property.equals(ownLifetime.property()));
    }

    /** Tells whether the property in a field could be marked {@code @Overflow}. */
    public boolean mayOverflow(byte[] field) {
        return properties.stream()
                .filter(property -> !property.equals(id) && !property.equals(version) && !property.singleUse())
                .anyMatch(property -> Arrays.equals(property.field(), field));
    }

    /** Describes keys for messages. */
    public Redactor redactor() {
        return id.redactor();
    }

    /** Names a property for a message. */
    public String describe(MappedProperty property) {
        return type.getSimpleName() + "." + property.name();
    }
}
