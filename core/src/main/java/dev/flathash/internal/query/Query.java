package dev.flathash.internal.query;

import dev.flathash.internal.mapping.MappedProperty;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a query asks for. A {@link Plan} tells how it is answered.
 *
 * @param alternatives the sides of an {@code Or}. An entity must meet all conditions of one of them.
 * @param filter the application's own test, which an entity must pass too
 * @param orders empty for the order of the index. The id breaks ties.
 * @param descending the direction of the ids, and of the index if there are no orders
 */
record Query<T>(
        List<List<Condition>> alternatives, @Nullable Predicate<T> filter, List<Order> orders, boolean descending) {

    static <T> Query<T> of(List<List<Condition>> alternatives) {
        return new Query<>(alternatives, null, List.of(), false);
    }

    boolean matchesAll() {
        return alternatives.get(0).isEmpty();
    }

    /** The property of each condition. */
    Stream<MappedProperty> properties() {
        return alternatives.stream().flatMap(List::stream).map(Condition::property);
    }

    /** Ties go in the direction of the last order. An empty list leaves the query as it is. */
    Query<T> orderedBy(List<Order> others) {
        return others.isEmpty()
                ? this
                : new Query<>(
                        alternatives,
                        filter,
                        others,
                        others.get(others.size() - 1).descending());
    }

    Query<T> unordered() {
        return new Query<>(alternatives, filter, List.of(), false);
    }

    Query<T> inDescendingOrder() {
        return new Query<>(alternatives, filter, orders, true);
    }

    Query<T> filteredBy(Predicate<? super T> test) {
        return new Query<>(alternatives, filter == null ? test::test : filter.and(test), orders, descending);
    }
}
