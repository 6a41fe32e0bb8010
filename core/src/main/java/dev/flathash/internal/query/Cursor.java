package dev.flathash.internal.query;

import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/** Reads the matches of one branch, a page at a time. A page may be empty. */
interface Cursor<T> extends Iterator<Cursor.Page<T>> {

    /** Opens a cursor for a caller that reads every match. */
    static <T> Cursor<T> over(QuerySource<T> source, Branch<T> branch) {
        return over(source, branch, false, HashStore.BATCH);
    }

    static <T> Cursor<T> over(QuerySource<T> source, Branch<T> branch, boolean descending, int firstPage) {
        if (branch instanceof Branch.InIndex<T> indexed) {
            return new IndexCursor<>(source, indexed, descending, null, firstPage);
        }
        Iterator<List<Match<T>>> pages =
                branch instanceof Branch.ByIds<T> byIds ? source.readAll(byIds.addresses()) : source.scan();
        return new Plain<>(
                Batches.map(pages, page -> page.stream().filter(branch.test()).toList()));
    }

    /** Counts the rest. */
    default long count() {
        long count = 0;
        while (hasNext()) {
            count += next().matches().size();
        }
        return count;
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

    /** A cursor over ids or a scan, where no entity can move. */
    record Plain<T>(Iterator<List<Match<T>>> pages) implements Cursor<T> {

        @Override
        public boolean hasNext() {
            return pages.hasNext();
        }

        @Override
        public Page<T> next() {
            return new Page<>(pages.next(), List.of());
        }
    }
}
