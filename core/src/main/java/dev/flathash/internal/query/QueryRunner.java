package dev.flathash.internal.query;

import dev.flathash.internal.store.Batches;
import dev.flathash.internal.telemetry.Observer;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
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

/** Runs a query for each kind of result, and observes it. A {@code limit} counts from the query's first match. */
final class QueryRunner<T> {

    static final int UNLIMITED = Integer.MAX_VALUE;

    private static final int MAX_OFFSET = 100_000;
    private static final int FIRST_STREAM_PAGE = 100;

    private final QuerySource<T> source;
    private final Observer observer;

    QueryRunner(QuerySource<T> source) {
        this.source = source;
        this.observer = source.type().scope().observer();
    }

    List<T> list(Query<T> query, int limit) {
        return list(query, Pageable.unpaged(), limit);
    }

    List<T> list(Query<T> query, Pageable page, int limit) {
        return observer.observe("query", () -> content(new Search<>(source, query), page, 0, limit));
    }

    Slice<T> slice(Query<T> query, Pageable page, int limit) {
        List<T> found = observer.observe("query", () -> content(new Search<>(source, query), page, 1, limit));
        boolean hasNext = page.isPaged() && found.size() > page.getPageSize();
        return new SliceImpl<>(hasNext ? found.subList(0, page.getPageSize()) : found, page, hasNext);
    }

    Page<T> page(Query<T> query, Pageable page, int limit) {
        return observer.observe("query", () -> {
            Search<T> search = new Search<>(source, query);
            return PageableExecutionUtils.getPage(content(search, page, 0, limit), page, () -> {
                long total = search.total().orElseGet(() -> total(query));
                return limit == UNLIMITED ? total : Math.min(total, limit);
            });
        });
    }

    Window<T> scroll(Query<T> query, @Nullable ScrollPosition position, int size) {
        Assert.isTrue(size > 0 && size < Integer.MAX_VALUE, "A page must have a size of at least 1");
        if (!(position instanceof KeysetScrollPosition keyset) || !keyset.scrollsForward()) {
            throw new IllegalArgumentException(
                    "A query scrolls forward, by keyset. Start with ScrollPosition.keyset().");
        }
        Search<T> search = new Search<>(source, query);
        List<T> found = observer.observe("query", () -> search.find(keyset.getKeys(), 0, size + 1));
        List<T> page = found.subList(0, Math.min(size, found.size()));
        // The positions are taken now, as the caller may change the entities.
        List<ScrollPosition> positions = page.stream().map(search::positionOf).toList();
        return Window.from(page, positions::get, found.size() > size);
    }

    Stream<T> stream(Query<T> query, int limit) {
        Plan<T> plan = new Plan<>(source, query);
        if (limit <= FIRST_STREAM_PAGE
                || (!plan.unordered().isEmpty() && !query.orders().isEmpty())) {
            return Stream.of(query).flatMap(lazily -> list(lazily, limit).stream());
        }
        Iterator<Cursor.Page<T>> pages = pages(plan, query.descending(), FIRST_STREAM_PAGE);
        Stream<T> all = Batches.stream(
                        pages::hasNext,
                        () -> observer.observe("query", () -> pages.next().matches()))
                .map(Match::entity);
        return limit == UNLIMITED ? all : all.limit(limit);
    }

    boolean exists(Query<T> query) {
        return observer.observe("query", () -> {
            Iterator<Cursor.Page<T>> pages = pages(new Plan<>(source, query), false, 1);
            boolean found = false;
            while (!found && pages.hasNext()) {
                found = !pages.next().withPassed().isEmpty();
            }
            return found;
        });
    }

    long count(Query<T> query) {
        return observer.observe("count", () -> total(query));
    }

    long delete(Query<T> query, Consumer<T> listener) {
        return observer.observe("delete", new Deletion<>(source, query, listener)::run);
    }

    private Iterator<Cursor.Page<T>> pages(Plan<T> plan, boolean descending, int firstPage) {
        CompositeIterator<Cursor.Page<T>> pages = new CompositeIterator<>();
        plan.branches().forEach(branch -> pages.add(Cursor.over(source, branch, descending, firstPage)));
        return pages;
    }

    /** A count drops the order, unless the order lets one index serve in place of a scan. */
    private long total(Query<T> query) {
        List<Branch<T>> branches = new Plan<>(source, query).branches();
        if (branches.size() > 1) {
            branches = new Plan<>(source, query.unordered()).branches();
        }
        return branches.stream()
                .mapToLong(branch -> Cursor.over(source, branch).count())
                .sum();
    }

    /** Finds the entities of a page. A slice asks for an {@code extra} one, to learn whether another page follows. */
    private List<T> content(Search<T> search, Pageable page, int extra, int limit) {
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
