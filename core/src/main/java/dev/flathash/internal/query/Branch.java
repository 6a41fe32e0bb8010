package dev.flathash.internal.query;

import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One place where a query looks for candidates, with the test that a candidate must pass. */
sealed interface Branch<T> {

    Predicate<Match<T>> test();

    /** Reads the matches, a page at a time. A page may be empty. */
    Iterator<Page<T>> pages(QuerySource<T> source, boolean descending, int firstPage);

    /** For a caller that reads every match. */
    default Iterator<Page<T>> pages(QuerySource<T> source) {
        return pages(source, false, HashStore.BATCH);
    }

    /** Looks in ranges of an index, which ascend and do not overlap. */
    record InIndex<T>(Index index, List<KeyRange> ranges, Predicate<Match<T>> test) implements Branch<T> {

        @Override
        public Iterator<Page<T>> pages(QuerySource<T> source, boolean descending, int firstPage) {
            return new IndexCursor<>(source, this, descending, null, firstPage);
        }

        /** The key of the value, if the index is asked for exactly one. */
        byte @Nullable [] onlyValue() {
            return ranges.size() == 1 ? ranges.get(0).value() : null;
        }
    }

    /** Reads entities by their keys or by a scan, in the order in which they come. None can move there. */
    record Unindexed<T>(Supplier<Iterator<List<Match<T>>>> candidates, Predicate<Match<T>> test) implements Branch<T> {

        @Override
        public Iterator<Page<T>> pages(QuerySource<T> source, boolean descending, int firstPage) {
            return Batches.map(
                    candidates.get(),
                    page -> new Page<>(page.stream().filter(test).toList(), List.of()));
        }
    }

    /**
     * The matches among the entities that a page has read.
     *
     * @param matches those whose position is in this page, in the branch's order
     * @param passed those that have moved to a position before this page, so an earlier page may have had them too
     */
    record Page<T>(List<Match<T>> matches, List<Match<T>> passed) {

        List<Match<T>> withPassed() {
            return passed.isEmpty()
                    ? matches
                    : Stream.concat(passed.stream(), matches.stream()).toList();
        }
    }
}
