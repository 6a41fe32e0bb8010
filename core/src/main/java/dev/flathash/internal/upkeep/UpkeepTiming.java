package dev.flathash.internal.upkeep;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * The times of the upkeep.
 *
 * @param turn how often an instance checks whether it has anything to do. That check sends no command.
 * @param settling how long the first pass of a new schedule waits, so that the writes under way have ended
 * @param firstRest the shortest time between two passes
 */
public record UpkeepTiming(Duration turn, Duration settling, Duration firstRest) {

    public static final UpkeepTiming DEFAULTS =
            new UpkeepTiming(Duration.ofMillis(500), Duration.ofSeconds(10), Duration.ofMinutes(1));

    /** How often an instance with nothing to do reports to the ledger. */
    static final int TURNS_PER_HEARTBEAT = 40;

    /** The milliseconds without a heartbeat after which no instance is taken to have been running. */
    long longestSilence() {
        return turn.multipliedBy(TURNS_PER_HEARTBEAT).plus(settling).toMillis();
    }

    long turnsIn(long millis) {
        return TimeUnit.MILLISECONDS.toNanos(millis) / turn.toNanos() + 1;
    }
}
