package dev.flathash.internal.entity;

import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.SizeRules;
import dev.flathash.internal.script.Lifetime;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one write does to one entity, and what it depends on. A {@link ChangeBuilder} makes it, and a
 * {@link PendingChange} carries it through the attempts of its write.
 *
 * @param type the entity's class
 * @param copiesFields whether it adds only fields that are hidden or stored elsewhere already, so that their number is
 *     held to the ceiling and not to the limit
 * @param expendable whether its loss in a power cut harms nobody
 */
public record Change(
        Class<?> type,
        SizeRules rules,
        Address address,
        Intent intent,
        Lifetime lifetime,
        List<Edit> edits,
        boolean copiesFields,
        boolean expendable) {

    public Change {
        edits = List.copyOf(edits);
    }

    /** Returns what the change stores for a property, or null if it neither sets nor removes it. */
    public Edit.@Nullable Assignment assignmentTo(MappedProperty property) {
        for (Edit edit : edits) {
            if (edit instanceof Edit.Assignment assignment
                    && assignment.property().equals(property)) {
                return assignment;
            }
        }
        return null;
    }

    /** Returns the application's increment, if the change has one. */
    public Edit.@Nullable Add increment() {
        for (Edit edit : edits) {
            if (edit instanceof Edit.Add add) {
                return add;
            }
        }
        return null;
    }

    /** Tells whether the store adds to a property, for an increment or a new version. */
    public boolean addsTo(MappedProperty property) {
        return edits.stream()
                .anyMatch(edit -> (edit instanceof Edit.Add add
                                && add.property().equals(property))
                        || (edit instanceof Edit.Raise raise && raise.property().equals(property)));
    }

    /** Tells whether a value is over the size limit, and so depends on one as long being stored already. */
    public boolean dependsOnLongValue() {
        return edits.stream()
                .anyMatch(
                        edit -> edit instanceof Edit.Assignment set && set.breaks(rules) && rules.refuses(set.bytes()));
    }

    /** The bytes of its values. */
    public long bytes() {
        long bytes = 0;
        for (Edit edit : edits) {
            bytes += edit.bytes();
        }
        return bytes;
    }

    /** What a change is for, which tells what it is likely to find. */
    public enum Intent {
        /** Writes a whole entity that is expected to be new. */
        CREATE,
        /** Writes a whole entity that may exist. */
        SAVE,
        /** Writes a whole entity that is stored elsewhere already. */
        COPY,
        /** Writes some fields of an entity, and is refused if that is absent. */
        UPDATE,
        DELETE
    }
}
