package dev.flathash.internal.query;

import dev.flathash.HashQuery;
import dev.flathash.internal.entity.Queries;
import dev.flathash.internal.index.Grouping;
import dev.flathash.internal.mapping.MappedProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.core.PropertyReference;
import org.springframework.data.repository.query.ParametersSource;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.util.Assert;

/** Builds the queries of one entity type. */
public record DefaultQueries<T>(QuerySource<T> source) implements Queries<T> {

    @Override
    public <V> HashQuery.Where<T, V> where(PropertyReference<T, V> reference) {
        MappedProperty property = source.model().lookup().find(reference);
        Assert.isTrue(
                property.equals(source.model().id())
                        || source.indexes().on(property).isPresent(),
                () -> "%s has no index, and a query never scans. Annotate it with @HashIndex."
                        .formatted(source.model().describe(property)));
        return new Where<>(property, List.of());
    }

    @Override
    public Function<@Nullable Object[], @Nullable Object> derive(ParametersSource method) {
        return new DerivedMethod<>(source, method)::invoke;
    }

    @Override
    public HashQuery<T> all() {
        return matching(List.of());
    }

    private HashQuery<T> matching(List<Condition> conditions) {
        return new DefaultHashQuery<>(source, Query.of(List.of(conditions)), DefaultHashQuery.UNLIMITED);
    }

    private final class Where<V> implements HashQuery.Where<T, V> {

        private final MappedProperty property;
        private final @Nullable Grouping grouping;

        /** The condition on the group, once that is named. */
        private final List<Condition> inGroup;

        Where(MappedProperty property, List<Condition> inGroup) {
            this.property = property;
            this.grouping = source.groupingOf(property);
            this.inGroup = inGroup;
        }

        @Override
        public HashQuery.Where<T, V> within(Object group) {
            Assert.notNull(
                    grouping,
                    () -> "%s has no index within a group. Declare one with @HashIndex(within = ...)."
                            .formatted(source.model().describe(property)));
            List<Object> one = List.of(Arguments.check(group, grouping.property(), source.model()));
            return new Where<>(
                    property,
                    List.of(new Condition(
                            grouping.property(), Part.Type.SIMPLE_PROPERTY, grouping.ignoresCase(), one)));
        }

        @Override
        public HashQuery<T> isEqualTo(V value) {
            return query(Part.Type.SIMPLE_PROPERTY, Arrays.asList(value));
        }

        @Override
        public HashQuery<T> in(Collection<? extends V> values) {
            return query(Part.Type.IN, values);
        }

        @Override
        public HashQuery<T> between(V low, V high) {
            return query(Part.Type.BETWEEN, Arrays.asList(low, high));
        }

        @Override
        public HashQuery<T> atLeast(V low) {
            return query(Part.Type.GREATER_THAN_EQUAL, Arrays.asList(low));
        }

        @Override
        public HashQuery<T> atMost(V high) {
            return query(Part.Type.LESS_THAN_EQUAL, Arrays.asList(high));
        }

        @Override
        public HashQuery<T> startingWith(String prefix) {
            Assert.isTrue(
                    property.codec().type() == String.class,
                    () -> "%s is no String, so it has no prefix."
                            .formatted(source.model().describe(property)));
            return query(Part.Type.STARTING_WITH, Arrays.asList(prefix));
        }

        @Override
        public HashQuery<T> any() {
            return query(Part.Type.IS_NOT_NULL, List.of());
        }

        private HashQuery<T> query(Part.Type type, @Nullable Collection<?> values) {
            List<Condition> conditions = new ArrayList<>(List.of(new Condition(
                    property,
                    type,
                    source.ignoresCase(property),
                    Arguments.checkAll(values, property, source.model()))));
            conditions.addAll(inGroup);
            if (grouping != null && inGroup.isEmpty() && !IndexChoice.isServed(source, conditions)) {
                throw new IllegalArgumentException("%s is indexed within %s. Name that first, with within(..)."
                        .formatted(
                                source.model().describe(property),
                                grouping.property().name()));
            }
            Assert.isTrue(
                    IndexChoice.ofIds(source, conditions).isPresent()
                            || source.indexes()
                                    .on(property)
                                    .filter(conditions.get(0)::isServedBy)
                                    .isPresent(),
                    () -> "%s can be found by equality only. For a range, give it an index of the kind ORDERED."
                            .formatted(source.model().describe(property)));
            return matching(conditions);
        }
    }
}
