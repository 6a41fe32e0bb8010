package dev.flathash.internal.query;

import dev.flathash.HashQuery;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Window;
import org.springframework.util.Assert;

/** A query that {@code where} has built. */
record DefaultHashQuery<T>(QuerySource<T> source, QueryRunner<T> runner, Query<T> query) implements HashQuery<T> {

    @Override
    public HashQuery<T> descending() {
        return new DefaultHashQuery<>(source, runner, query.inDescendingOrder());
    }

    @Override
    public HashQuery<T> filter(Predicate<? super T> test) {
        Assert.notNull(test, "The filter must not be null");
        return new DefaultHashQuery<>(source, runner, query.filteredBy(test));
    }

    @Override
    public Optional<T> first() {
        return runner.list(query, 1).stream().findFirst();
    }

    @Override
    public List<T> list() {
        return runner.list(query, QueryRunner.UNLIMITED);
    }

    @Override
    public Stream<T> stream() {
        return runner.stream(query, QueryRunner.UNLIMITED);
    }

    @Override
    public Page<T> page(Pageable pageable) {
        return runner.page(sortedBy(pageable), pageable, QueryRunner.UNLIMITED);
    }

    @Override
    public Slice<T> slice(Pageable pageable) {
        return runner.slice(sortedBy(pageable), pageable, QueryRunner.UNLIMITED);
    }

    @Override
    public Window<T> scroll(ScrollPosition position, int size) {
        return runner.scroll(query, position, size);
    }

    @Override
    public long count() {
        return runner.count(query);
    }

    @Override
    public long delete() {
        return runner.delete(query, entity -> {});
    }

    /** The values are left out, as they may be private. */
    @Override
    public String toString() {
        return "HashQuery on "
                + source.model().describe(query.alternatives().get(0).get(0).property());
    }

    private Query<T> sortedBy(Pageable pageable) {
        Assert.notNull(pageable, "The Pageable must not be null");
        return query.orderedBy(Orders.ofArgument(pageable.getSort(), source));
    }
}
