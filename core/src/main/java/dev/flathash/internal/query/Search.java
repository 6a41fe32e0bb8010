package dev.flathash.internal.query;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.domain.ScrollPosition;

/**
 * One run of a query that returns entities, each once. It holds only its result and one page in memory. Unless an
 * index has the wanted order, it reads every match.
 */
final class Search<T> {

    private static final int MAX_SORTED = 100_000;

    /** How many pages before the wanted one a sort may hold, to save a second pass. */
    private static final int PAGES_HELD = 4;

    private final QuerySource<T> source;
    private final Query<T> query;
    private final Plan<T> plan;
    private final Keyset keyset;
    private final List<T> found = new ArrayList<>();
    private final Set<ByteBuffer> ids = new HashSet<>();

    private long toSkip;
    private OptionalLong total = OptionalLong.empty();

    Search(QuerySource<T> source, Query<T> query) {
        this.source = source;
        this.query = query;
        this.plan = new Plan<>(source, query);
        this.keyset = new Keyset(source, query, plan);
    }

    /** Returns the first matches after the keys of a scroll position, or after an offset. */
    List<T> find(Map<String, Object> after, long offset, int limit) {
        toSkip = offset;
        @Nullable Object[] start = after.isEmpty() ? null : keyset.read(after);
        for (int i = 0; i < plan.ordered().size(); i++) {
            Branch.InIndex<T> branch = plan.ordered().get(i);
            // A branch that is not the last has no null values, so a position among those lies in a later one.
            boolean isLast = i == plan.ordered().size() - 1 && plan.unordered().isEmpty();
            boolean startsLater =
                    !isLast && start != null && start[branch.index().property().index()] == null;
            if (found.size() < limit && !startsLater) {
                follow(branch, start == null ? null : keyset.position(branch, start), limit - found.size());
                start = null;
            }
        }
        if (found.size() < limit && !plan.unordered().isEmpty()) {
            sort(start == null ? null : keyset.sortKey(start), limit - found.size());
        }
        return List.copyOf(found);
    }

    /** The number of all matches, if the search has had to read them. */
    OptionalLong total() {
        return total;
    }

    ScrollPosition positionOf(T entity) {
        return ScrollPosition.forward(keyset.of(source.model().instances().valuesOf(entity)));
    }

    /** Takes passed matches only if it began at the start. Otherwise an earlier page may have returned them. */
    private void follow(Branch.InIndex<T> branch, byte @Nullable [] after, int limit) {
        boolean fromStart = after == null && toSkip == 0;
        IndexCursor<T> cursor = new IndexCursor<>(source, branch, query.descending(), after, toSkip + limit);
        FirstMatches<T> first = new FirstMatches<>(limit, ids);
        while (cursor.hasNext() && first.room() > 0) {
            Branch.Page<T> page = cursor.nextWithAtLeast(toSkip + first.room());
            for (Match<T> match : fromStart ? page.withPassed() : page.matches()) {
                if (toSkip > 0) {
                    toSkip--;
                } else {
                    first.offer(keyset.sortKey(branch, match), match.address(), match.entity());
                }
            }
        }
        found.addAll(first.inOrder());
    }

    /** A late page is found in two passes, so that only the sort keys of the entities before it are held. */
    private void sort(byte @Nullable [] after, int limit) {
        if (toSkip > (long) PAGES_HELD * limit) {
            List<byte[]> skipped = lowest(after, toSkip, new HashSet<>(), (sortKey, match) -> sortKey);
            if (skipped.size() == toSkip) {
                toSkip = 0;
                sort(skipped.get(skipped.size() - 1), limit);
            }
        } else {
            lowest(after, toSkip + limit, ids, (sortKey, match) -> match.entity()).stream()
                    .skip(toSkip)
                    .forEach(found::add);
        }
    }

    private <V> List<V> lowest(
            byte @Nullable [] after, long limit, Set<ByteBuffer> held, BiFunction<byte[], Match<T>, V> kept) {
        FirstMatches<V> first = new FirstMatches<>(limit, held);
        long matches = 0;
        for (Branch<T> branch : plan.unordered()) {
            for (Iterator<Branch.Page<T>> pages = branch.pages(source); pages.hasNext(); ) {
                Branch.Page<T> page = pages.next();
                for (Match<T> match : page.withPassed()) {
                    byte[] sortKey = keyset.sortKey(match.values());
                    if (after == null || Arrays.compareUnsigned(sortKey, after) > 0) {
                        first.offer(sortKey, match.address(), kept.apply(sortKey, match));
                    }
                }
                matches += page.matches().size();
                requireFewEnough(matches);
            }
        }
        total = plan.ordered().isEmpty() ? OptionalLong.of(matches) : total;
        return first.inOrder();
    }

    /** {@code findAll} has no such limit, as its caller expects every entity to be read. */
    private void requireFewEnough(long matches) {
        if (matches > MAX_SORTED && !query.matchesAll()) {
            throw new InvalidDataAccessApiUsageException(
                    ("A query on %s has over 100,000 matches, too many to sort. Narrow it, or have one index serve it"
                                    + " and order it by that index's property.")
                            .formatted(source.model().type().getSimpleName()));
        }
    }
}
