package dev.flathash.internal.query;

import dev.flathash.internal.index.ValueKeys;
import dev.flathash.internal.mapping.MappedProperty;
import java.util.List;
import org.springframework.data.domain.Sort;
import org.springframework.util.Assert;

/** One order of a {@link Sort}, checked against an entity type. */
record Order(MappedProperty property, boolean ignoreCase, boolean descending) {

    static List<Order> ofArgument(Sort sort, QuerySource<?> source) {
        try {
            return of(sort, source);
        } catch (IllegalArgumentException fault) {
            throw new IllegalArgumentException("The Sort " + fault.getMessage(), fault);
        }
    }

    /** Leaves out repeated orders. An exception's message continues a sentence that starts with the method's name. */
    static List<Order> of(Sort sort, QuerySource<?> source) {
        return sort.stream().map(order -> of(order, source)).distinct().toList();
    }

    private static Order of(Sort.Order order, QuerySource<?> source) {
        MappedProperty property = MethodName.property(order.getProperty(), source.model());
        Assert.isTrue(
                ValueKeys.forOrder(property, false).isPresent(),
                () -> "sorts by %s, whose type has no order.".formatted(property.name()));
        Assert.isTrue(
                order.getNullHandling() != Sort.NullHandling.NULLS_FIRST,
                "sorts nulls first, and they always come last.");
        boolean ignoreCase = source.ignoresCase(property) || (order.isIgnoreCase() && property.type() == String.class);
        return new Order(property, ignoreCase, order.isDescending());
    }
}
