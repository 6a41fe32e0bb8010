package dev.flathash.internal.mapping;

import java.lang.annotation.Annotation;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the property that has an auditing annotation, and refuses one that cannot have it. */
record AuditingRules(
        List<HashProperty> properties,
        List<MappedProperty> mapped,
        @Nullable HashProperty id,
        Problems problems) {

    @Nullable
    AuditedDate date(Class<? extends Annotation> annotation) {
        String complaint =
                ("cannot be the @%s. Give that to one property with no other role: an Instant, LocalDateTime,"
                                + " OffsetDateTime, ZonedDateTime, LocalDate, Date, Timestamp or long.")
                        .formatted(annotation.getSimpleName());
        MappedProperty found = find(
                annotation,
                property -> AuditedDate.of(property) != null,
                property -> problems.addWithStep(
                        property, complaint, "Set flathash.auditing=false if you fill in the dates yourself"));
        return found == null ? null : AuditedDate.of(found);
    }

    @Nullable
    MappedProperty auditor(Class<? extends Annotation> annotation) {
        String complaint = "cannot be the @%s. Give that to one property with no other role and no @Overflow."
                .formatted(annotation.getSimpleName());
        return find(annotation, property -> property.spill() == null, property -> problems.add(property, complaint));
    }

    private @Nullable MappedProperty find(
            Class<? extends Annotation> annotation, Predicate<MappedProperty> suits, Consumer<HashProperty> refuse) {
        MappedProperty found = null;
        for (MappedProperty candidate : mapped) {
            HashProperty property = properties.get(candidate.index());
            if (property.isAnnotationPresent(annotation)) {
                if (found != null || property.equals(id) || property.hasRole() || !suits.test(candidate)) {
                    refuse.accept(property);
                }
                found = candidate;
            }
        }
        return found;
    }
}
