package dev.flathash.internal.query;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One place where a query looks for candidates, with the test that a candidate must pass. */
sealed interface Branch<T> {

    Predicate<Match<T>> test();

    /**
     * Looks in an index.
     *
     * @param ranges ascending, and not overlapping
     * @param indexDecides whether the test needs only the indexed property
     */
    record InIndex<T>(Index index, List<KeyRange> ranges, boolean indexDecides, Predicate<Match<T>> test)
            implements Branch<T> {

        /** The key of the value, if the index is asked for exactly one. */
        byte @Nullable [] onlyValue() {
            return ranges.size() == 1 ? ranges.get(0).value() : null;
        }
    }

    /** Reads entities by their keys, in the order given. */
    record ByIds<T>(List<Address> addresses, Predicate<Match<T>> test) implements Branch<T> {}

    /** Scans the keyspace. */
    record ByScan<T>(Predicate<Match<T>> test) implements Branch<T> {}
}
