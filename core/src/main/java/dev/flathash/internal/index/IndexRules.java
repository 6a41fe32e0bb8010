package dev.flathash.internal.index;

import dev.flathash.HashIndex;
import dev.flathash.HashRuleViolationException;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.EntityShapeException;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.OwnLifetime;
import dev.flathash.internal.text.Utf8;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the indexes that a type declares, and refuses those that could not be kept right. */
final class IndexRules {

    private static final int MAX_SHARDS = 1024;

    private IndexRules() {}

    /**
     * Returns the indexes of a type.
     *
     * @throws EntityShapeException if one is declared wrongly
     */
    static List<Index> indexesOf(EntityType<?> type) {
        EntityModel<?> model = type.model();
        List<Index> indexes = new ArrayList<>();
        List<EntityShapeException.Problem> problems = new ArrayList<>();
        model.indexed().forEach((property, declared) -> {
            String fault = fault(model, property, declared);
            Grouping grouping = null;
            if (fault == null && !declared.within().isEmpty()) {
                grouping = Grouping.find(model, declared.within()).orElse(null);
                fault = groupFault(model, property, declared, grouping);
            }
            if (fault == null) {
                Index index = new Index(type, property, declared, grouping);
                boolean taken = indexes.stream().anyMatch(other -> other.name().equals(index.name()));
                fault = taken ? "another index has its name." : null;
                indexes.add(index);
            }
            if (fault != null) {
                problems.add(new EntityShapeException.Problem(
                        HashRuleViolationException.Rule.MAPPING,
                        model.keyspace(),
                        Utf8.decode(property.field()),
                        "%s.%s cannot have this index: %s"
                                .formatted(model.type().getName(), property.name(), fault)));
            }
        });
        if (!problems.isEmpty()) {
            throw new EntityShapeException(problems);
        }
        return List.copyOf(indexes);
    }

    private static @Nullable String fault(EntityModel<?> model, MappedProperty property, HashIndex declared) {
        boolean ordered = declared.value() == HashIndex.Kind.ORDERED;
        if (declared.shards() < 1 || declared.shards() > MAX_SHARDS) {
            return "shards must be between 1 and 1,024.";
        }
        if (!property.aliases().isEmpty() && declared.name().isEmpty()) {
            return "it is known by the name of its field, which has aliases. Give it the field's old name with"
                    + " @HashIndex(name = ...).";
        }
        if (declared.ignoreCase() && property.codec().type() != String.class) {
            return "ignoreCase is for a String.";
        }
        if (ordered && ValueKeys.forOrder(property, false).isEmpty()) {
            return "a %s has no order. Use the kind EQUAL, or a number, text or time."
                    .formatted(property.type().getSimpleName());
        }
        if (ordered && property.spill() != null) {
            return "an @Overflow value is too long to be ordered. Use the kind EQUAL or UNIQUE.";
        }
        if (model.limits().maxValueBytes() < Stamp.LENGTH) {
            return "an index keeps 20 bytes in each hash. Raise maxValueBytes.";
        }
        return valueFault(model, property);
    }

    private static @Nullable String groupFault(
            EntityModel<?> model, MappedProperty property, HashIndex declared, @Nullable Grouping grouping) {
        if (declared.value() == HashIndex.Kind.EQUAL) {
            return "within is for the kinds ORDERED and UNIQUE. An ORDERED index finds equal values too.";
        }
        if (grouping == null) {
            return "within names '%s', which is no stored property.".formatted(declared.within());
        }
        MappedProperty group = grouping.property();
        String fault = valueFault(model, group);
        if (group.equals(property) || group.equals(model.id())) {
            fault = "a group needs a property other than the id and the indexed one.";
        } else if (group.spill() != null) {
            fault = "an @Overflow value is too long to name a group.";
        } else if (!group.aliases().isEmpty() && !grouping.name().equals(declared.within())) {
            fault = "the index is known by the name of that field, which has aliases. Put its old name in within.";
        }
        return fault == null ? null : "it is within %s, and %s".formatted(group.name(), fault);
    }

    /** Finds what would change a property's value behind the back of an index. */
    private static @Nullable String valueFault(EntityModel<?> model, MappedProperty property) {
        if (property.equals(model.version())) {
            return "a @Version changes with every write. Index another property.";
        }
        OwnLifetime own = model.ownLifetime();
        if (own != null && property.equals(own.property())) {
            return "a @TimeToLive reads as the time that is left. Index an Instant that holds the deadline.";
        }
        if (property.lifetime() != null && property.decode(null, property.field()) != null) {
            return "when it expires, it takes a value that no write has given it. Make it nullable, with no default.";
        }
        if (mayFollowTheCalendar(property)) {
            return "its default may change from day to day, as LocalDate.now() does, and a query would then miss the"
                    + " entities that lack the field. Take a fixed default from a static final field. Otherwise choose"
                    + " @HashEntity(defaults = HashEntity.Defaults.NONE), so that a missing field reads as null.";
        }
        return null;
    }

    /**
     * A default such as {@code LocalDate.now()} is equal in two new entities, so the mapping takes it for a constant.
     * Unlike a constant, it is a new object each time. A time with a fraction of a second differs between the two, and
     * is already known to be computed.
     */
    private static boolean mayFollowTheCalendar(MappedProperty property) {
        Object value = property.decode(null, property.field());
        boolean coarse = value instanceof TemporalAccessor time
                ? !time.isSupported(ChronoField.NANO_OF_SECOND) || time.get(ChronoField.NANO_OF_SECOND) == 0
                : value instanceof String || value instanceof Date;
        return coarse && value != property.decode(null, property.field());
    }
}
