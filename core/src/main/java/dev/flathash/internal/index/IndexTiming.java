package dev.flathash.internal.index;

import java.time.Duration;

/**
 * The times of the index protocol.
 *
 * @param stampValidity how far ahead a stamp's deadline is set. A write that takes longer between its steps starts
 *     again. The upkeep's {@code settling} must be longer, so that a check begins after earlier stamps have expired.
 * @param sweepPause the pause between two turns of the background work
 * @param restAfterFailure how long the error of a failed build stands before the build is started again
 */
public record IndexTiming(Duration stampValidity, Duration sweepPause, Duration restAfterFailure) {

    public static final IndexTiming DEFAULTS =
            new IndexTiming(Duration.ofSeconds(5), Duration.ofMillis(500), Duration.ofSeconds(2));
}
