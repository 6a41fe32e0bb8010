package dev.flathash.internal.upkeep;

import dev.flathash.internal.job.Run;
import java.time.Duration;

/** A recurring pass over stored data, which one instance at a time makes. */
public interface Chore {

    /** Its field in the ledger. Instances that give the same name share the work. */
    String name();

    /** The name of the job that makes the pass. */
    String jobName();

    Result perform(Run run);

    /** The longest that the next pass may be put off, as things stand. */
    default Duration longestRest() {
        return Schedule.LONGEST_REST;
    }

    /** What a pass has found, which decides when the next is made. */
    enum Result {
        /** Nothing that calls for another pass soon. The pause until the next one grows. */
        SETTLED,
        /** A fault that may recur. The next pass follows after the shortest pause. */
        UNSETTLED,
        /** No data to look after. This ends a chore that was only {@linkplain Upkeep#inherit inherited}. */
        NOTHING_LEFT
    }
}
