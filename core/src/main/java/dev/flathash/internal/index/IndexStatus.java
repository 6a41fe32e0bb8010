package dev.flathash.internal.index;

import dev.flathash.HashIndex;
import dev.flathash.migrate.Job;
import org.jspecify.annotations.Nullable;

/**
 * One index as an operator sees it.
 *
 * @param entries its members, dead ones included
 * @param deadRatio from 0 to 1, among the members that this instance has checked lately
 * @param duplicates the entities that had the unique value of another, at the last pass of any instance
 * @param build the job, while this instance is building the index
 */
public record IndexStatus(
        String keyspace,
        String property,
        HashIndex.Kind kind,
        State state,
        long entries,
        double deadRatio,
        long duplicates,
        @Nullable Job build) {

    /** Whether an index answers. */
    public enum State {
        READY,
        BUILDING,
        /** A shard has no marker. The next use of it starts a build. */
        MISSING
    }
}
