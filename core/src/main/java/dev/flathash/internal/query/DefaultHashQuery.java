package dev.flathash.internal.query;

import dev.flathash.HashQuery;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.telemetry.Observer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.domain.KeysetScrollPosition;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.SliceImpl;
import org.springframework.data.domain.Window;
import org.springframework.data.support.PageableExecutionUtils;
import org.springframework.util.Assert;
import org.springframework.util.CompositeIterator;

/**
 * Runs a query for each kind of result, and observes it.
 *
 * @param limit the most matches to return, counted from the query's first
 */
record DefaultHashQuery<T>(QuerySource<T> source, Query<T> query, int limit) implements HashQuery<T> {

    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int MAX_OFFSET = 100_000;
    private static final int FIRST_STREAM_PAGE = 100;

    @Override
    public HashQuery<T> descending() {
        return new DefaultHashQuery<>(source, query.inDescendingOrder(), limit);
    }

    @Override
    public HashQuery<T> filter(Predicate<? super T> test) {
        Assert.notNull(test, "The filter must not be null");
        return new DefaultHashQuery<>(source, query.filteredBy(test), limit);
    }

    @Override
    public Optional<T> first() {
        return list(Pageable.ofSize(1)).stream().findFirst();
    }

    @Override
    public List<T> list() {
        return list(Pageable.unpaged());
    }

    /** Ignores the page's order, which the query must have already. */
    List<T> list(Pageable page) {
        return observer().observe("query", () -> content(new Search<>(source, query), page, 0));
    }

    @Override
    public Slice<T> slice(Pageable page) {
        Query<T> sorted = sortedBy(page);
        List<T> found = observer().observe("query", () -> content(new Search<>(source, sorted), page, 1));
        boolean hasNext = page.isPaged() && found.size() > page.getPageSize();
        return new SliceImpl<>(hasNext ? found.subList(0, page.getPageSize()) : found, page, hasNext);
    }

    @Override
    public Page<T> page(Pageable page) {
        Query<T> sorted = sortedBy(page);
        return observer().observe("query", () -> {
            Search<T> search = new Search<>(source, sorted);
            return PageableExecutionUtils.getPage(content(search, page, 0), page, () -> {
                long total = search.total().orElseGet(() -> total(sorted));
                return limit == UNLIMITED ? total : Math.min(total, limit);
            });
        });
    }

    @Override
    public Window<T> scroll(@Nullable ScrollPosition position, int size) {
        Assert.isTrue(size > 0 && size < Integer.MAX_VALUE, "A page must have a size of at least 1");
        if (!(position instanceof KeysetScrollPosition keyset) || !keyset.scrollsForward()) {
            throw new IllegalArgumentException(
                    "A query scrolls forward, by keyset. Start with ScrollPosition.keyset().");
        }
        Search<T> search = new Search<>(source, query);
        List<T> found = observer().observe("query", () -> search.find(keyset.getKeys(), 0, size + 1));
        List<T> page = found.subList(0, Math.min(size, found.size()));
        // The positions are taken now, as the caller may change the entities.
        List<ScrollPosition> positions = page.stream().map(search::positionOf).toList();
        return Window.from(page, positions::get, found.size() > size);
    }

    @Override
    public Stream<T> stream() {
        Plan<T> plan = new Plan<>(source, query);
        if (limit <= FIRST_STREAM_PAGE
                || (!plan.unordered().isEmpty() && !query.orders().isEmpty())) {
            return Stream.of(this).flatMap(lazily -> lazily.list().stream());
        }
        Iterator<Branch.Page<T>> pages = pages(plan, query.descending(), FIRST_STREAM_PAGE);
        Stream<T> all = Batches.stream(
                        pages::hasNext,
                        () -> observer().observe("query", () -> pages.next().matches()))
                .map(Match::entity);
        return limit == UNLIMITED ? all : all.limit(limit);
    }

    boolean exists() {
        return observer().observe("query", () -> {
            Iterator<Branch.Page<T>> pages = pages(new Plan<>(source, query), false, 1);
            boolean found = false;
            while (!found && pages.hasNext()) {
                found = !pages.next().withPassed().isEmpty();
            }
            return found;
        });
    }

    @Override
    public long count() {
        return observer().observe("count", () -> total(query));
    }

    @Override
    public long delete() {
        return delete(entity -> {});
    }

    long delete(Consumer<T> listener) {
        return observer().observe("delete", new Deletion<>(source, query, listener)::run);
    }

    /** The values are left out, as they may be private. */
    @Override
    public String toString() {
        return "HashQuery on "
                + source.model().describe(query.alternatives().get(0).get(0).property());
    }

    private Observer observer() {
        return source.type().scope().observer();
    }

    /** Only a derived method's query has orders already, and they end with those of its page. */
    private Query<T> sortedBy(Pageable page) {
        Assert.notNull(page, "The Pageable must not be null");
        return query.orders().isEmpty() ? query.orderedBy(Order.ofArgument(page.getSort(), source)) : query;
    }

    private Iterator<Branch.Page<T>> pages(Plan<T> plan, boolean descending, int firstPage) {
        CompositeIterator<Branch.Page<T>> pages = new CompositeIterator<>();
        plan.branches().forEach(branch -> pages.add(branch.pages(source, descending, firstPage)));
        return pages;
    }

    /** A count drops the order, unless the order lets one index serve in place of a scan. */
    private long total(Query<T> counted) {
        List<Branch<T>> branches = new Plan<>(source, counted).branches();
        if (branches.size() > 1) {
            branches = new Plan<>(source, counted.unordered()).branches();
        }
        return branches.stream()
                .mapToLong(branch -> branch instanceof Branch.InIndex<T> indexed
                        ? new IndexCursor<>(source, indexed, false, null, HashStore.BATCH).count(counted)
                        : Batches.stream(branch.pages(source), Branch.Page::matches)
                                .count())
                .sum();
    }

    /** Finds the entities of a page. A slice asks for an {@code extra} one, to learn whether another page follows. */
    private List<T> content(Search<T> search, Pageable page, int extra) {
        long offset = page.isPaged() ? page.getOffset() : 0;
        if (offset > MAX_OFFSET) {
            throw new InvalidDataAccessApiUsageException(
                    "A page cannot start behind the first 100,000 matches, as all before it are read. Scroll by keyset"
                            + " instead, with a ScrollPosition and a Window.");
        }
        long size = Math.min(page.isPaged() ? (long) page.getPageSize() + extra : UNLIMITED, limit - offset);
        return size <= 0 ? List.of() : search.find(Map.of(), offset, (int) size);
    }
}
