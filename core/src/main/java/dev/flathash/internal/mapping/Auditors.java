package dev.flathash.internal.mapping;

import dev.flathash.internal.text.ValueClasses;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.data.domain.AuditorAware;

/** The {@code @CreatedBy} and {@code @LastModifiedBy} properties of an entity type, and the source of their value. */
public record Auditors(
        @Nullable MappedProperty createdBy, @Nullable MappedProperty modifiedBy, AuditorAware<?> source) {

    static final Auditors NONE = new Auditors(null, null, Optional::empty);

    /** Whoever makes the current call, or null if that is nobody. */
    public @Nullable Object current() {
        return ValueClasses.unwrap(source.getCurrentAuditor().orElse(null));
    }

    public boolean isEmpty() {
        return createdBy == null && modifiedBy == null;
    }

    public boolean include(MappedProperty property) {
        return property.equals(createdBy) || property.equals(modifiedBy);
    }

    /** Tells whether there is a property for the creator, and an entity's values lack it. */
    public boolean lacksCreator(@Nullable Object[] values) {
        return createdBy != null && Objects.equals(values[createdBy.index()], Instances.defaultOf(createdBy.type()));
    }
}
