package dev.flathash.internal.mapping;

import dev.flathash.HashRuleViolationException.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with one type, so that all of it is reported at once. */
final class Problems {

    private final Class<?> type;
    private final String keyspace;
    private final List<EntityShapeException.Problem> found = new ArrayList<>();

    Problems(Class<?> type, String keyspace) {
        this.type = type;
        this.keyspace = keyspace;
    }

    /** Adds a problem, in words that go on from the name of the property, or of the type if there is none. */
    void add(Rule rule, @Nullable HashProperty property, String complaint) {
        found.add(new EntityShapeException.Problem(
                rule, keyspace, property == null ? null : property.fieldName(), subject(property) + " " + complaint));
    }

    /** Adds a problem under the rule {@code MAPPING}. */
    void add(@Nullable HashProperty property, String complaint) {
        add(Rule.MAPPING, property, complaint);
    }

    /** Adds a problem that an earlier release let pass, with the heading of its step in the changelog. */
    void addWithStep(@Nullable HashProperty property, String complaint, String upgradeStep) {
        add(property, "%s See \"%s\" in FlatHash's CHANGELOG.md.".formatted(complaint, upgradeStep));
    }

    /** Adds an annotation that would have no effect. */
    void addIgnored(@Nullable HashProperty property, String complaint) {
        addWithStep(property, complaint, "Remove the annotations that have no effect");
    }

    /** Runs a step that checks its own arguments, and keeps its complaint in place of a result. */
    <R> @Nullable R attempt(@Nullable HashProperty property, Supplier<R> step) {
        try {
            return step.get();
        } catch (IllegalArgumentException ex) {
            add(property, "is declared wrongly: " + ex.getMessage() + ".");
            return null;
        }
    }

    void throwIfAny() {
        if (!found.isEmpty()) {
            throw toException();
        }
    }

    EntityShapeException toException() {
        return new EntityShapeException(found);
    }

    private String subject(@Nullable HashProperty property) {
        return type.getName() + (property == null ? "" : "." + property.getName());
    }
}
