package dev.flathash.internal.query;

import dev.flathash.internal.index.Grouping;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.mapping.MappedProperty;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.springframework.data.repository.query.parser.Part;

/** Chooses where a query looks. It needs no values, so startup can tell whether a derived method is served. */
final class IndexChoice {

    private IndexChoice() {}

    static boolean isServed(QuerySource<?> source, List<Condition> conditions) {
        return ofIds(source, conditions).isPresent()
                || narrowest(source, conditions, List.of()).isPresent();
    }

    /** Finds a condition by which the entities can be read by their keys. That is better than any index. */
    static Optional<Condition> ofIds(QuerySource<?> source, List<Condition> conditions) {
        for (Condition condition : conditions) {
            if (condition.property().equals(source.model().id())
                    && (condition.type() == Part.Type.SIMPLE_PROPERTY || condition.type() == Part.Type.IN)
                    && !condition.ignoreCase()) {
                return Optional.of(condition);
            }
        }
        return Optional.empty();
    }

    /** Chooses the narrowest lookup. Ties go to an equality, then to a range in the wanted order, then to the first. */
    static Optional<Lookup> narrowest(QuerySource<?> source, List<Condition> conditions, List<Order> orders) {
        MappedProperty orderedBy = firstOrder(source, orders);
        List<Lookup> lookups = new ArrayList<>();
        source.indexes().all().forEach(index -> lookups.addAll(Lookup.all(index, conditions)));
        return lookups.stream()
                .min(Comparator.comparing((Lookup lookup) -> lookup.breadth(orders))
                        .thenComparing(lookup -> !lookup.isEquality())
                        .thenComparing(lookup -> !lookup.isEquality()
                                && !lookup.index().property().equals(orderedBy))
                        .thenComparing(lookup ->
                                conditions.indexOf(lookup.value() != null ? lookup.value() : lookup.group())));
    }

    /** Chooses an index that has every entity: that of the first order, or else that of the id. */
    static Optional<Index> ofAll(QuerySource<?> source, List<Order> orders) {
        return ofOrder(source, orders)
                .filter(index -> source.isNeverNull(index.property()))
                .or(() -> orderedIndex(source, source.model().id()));
    }

    static Optional<Index> ofOrder(QuerySource<?> source, List<Order> orders) {
        return orders.stream().findFirst().flatMap(order -> orderedIndex(source, order.property()));
    }

    private static Optional<Index> orderedIndex(QuerySource<?> source, MappedProperty property) {
        return source.indexes().on(property).filter(index -> index.isOrdered() && index.grouping() == null);
    }

    private static MappedProperty firstOrder(QuerySource<?> source, List<Order> orders) {
        return orders.isEmpty() ? source.model().id() : orders.get(0).property();
    }

    /** Refuses a side of a derived method that only a scan could answer, and names the index that it needs. */
    static void requireServed(QuerySource<?> source, List<Condition> conditions, List<Order> orders) {
        if (conditions.isEmpty() && ofAll(source, orders).isEmpty()) {
            throw unservedOrder(source, orders);
        }
        if (!conditions.isEmpty() && !isServed(source, conditions)) {
            throw unservedConditions(source, conditions);
        }
    }

    private static IllegalArgumentException unservedOrder(QuerySource<?> source, List<Order> orders) {
        MappedProperty id = source.model().id();
        MappedProperty orderedBy = firstOrder(source, orders);
        if (ofOrder(source, orders).isPresent()) {
            return new IllegalArgumentException(
                    ("would miss the entities whose %s is null, which its index leaves out. Annotate %s with"
                                    + " @HashIndex(ORDERED) to find them, or add the condition IsNotNull.")
                            .formatted(orderedBy.name(), source.model().describe(id)));
        }
        return missingIndex(source, source.isNeverNull(orderedBy) ? orderedBy : id, "@HashIndex(ORDERED)");
    }

    private static IllegalArgumentException unservedConditions(QuerySource<?> source, List<Condition> conditions) {
        for (Condition condition : conditions) {
            if (condition.isEquality() || condition.isRange()) {
                return missingIndex(source, condition.property(), annotationFor(condition));
            }
        }
        Condition first = conditions.get(0);
        return new IllegalArgumentException(
                ("asks for %s of %s, which only filters what an index finds, and a query never scans. Add a"
                                + " condition on an indexed property, or filter what scan() returns.")
                        .formatted(first.type().getKeywords(), first.property().name()));
    }

    private static String annotationFor(Condition condition) {
        if (condition.ignoreCase()) {
            return condition.isEquality()
                    ? "@HashIndex(ignoreCase = true)"
                    : "@HashIndex(value = ORDERED, ignoreCase = true)";
        }
        return condition.isEquality() ? "@HashIndex" : "@HashIndex(ORDERED)";
    }

    private static IllegalArgumentException missingIndex(
            QuerySource<?> source, MappedProperty property, String annotation) {
        Grouping grouping = source.groupingOf(property);
        if (grouping != null) {
            return new IllegalArgumentException(
                    ("has no index to serve it, and a query never scans. That of %s is within %s, so it needs an"
                                    + " equality on %2$s, and the kind ORDERED for a range.")
                            .formatted(
                                    source.model().describe(property),
                                    grouping.property().name()));
        }
        return new IllegalArgumentException(
                "has no index to serve it, and a query never scans. Annotate %s with %s, or make it a default method."
                        .formatted(source.model().describe(property), annotation));
    }
}
