package dev.flathash.internal.upkeep;

import java.time.Duration;
import java.util.function.IntToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * When a chore is due. Times are milliseconds of the store's clock.
 *
 * @param heartbeat when an instance that has the chore last reported
 * @param rest the pause that will follow the next pass
 * @param masters a hash of the ids of a sharded store's masters, which a failover changes
 */
record Schedule(long heartbeat, long due, long rest, int masters) {

    static final Duration LONGEST_REST = Duration.ofDays(1);

    private static final int GROWTH = 4;
    private static final Pattern TEXT = Pattern.compile("(\\d{1,18}) (\\d{1,18}) (\\d{1,18}) (-?\\d{1,10})");

    /** A new schedule, as after a failover: one pass soon, and then more with growing pauses. */
    static Schedule begin(long now, int masters, UpkeepTiming timing) {
        return new Schedule(
                now, now + timing.settling().toMillis(), timing.firstRest().toMillis(), masters);
    }

    static @Nullable Schedule parse(String text) {
        Matcher parts = TEXT.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        IntToLongFunction part = group -> Long.parseLong(parts.group(group));
        return new Schedule(part.applyAsLong(1), part.applyAsLong(2), part.applyAsLong(3), (int) part.applyAsLong(4));
    }

    /** Tells whether no instance has reported for a while, or the clock was set back. */
    boolean isSilent(long now, UpkeepTiming timing) {
        return Math.abs(now - heartbeat) > timing.longestSilence();
    }

    Schedule afterPass(long now, Chore.Result result, UpkeepTiming timing) {
        long pause = result == Chore.Result.UNSETTLED ? timing.firstRest().toMillis() : rest;
        return new Schedule(heartbeat, now + pause, Math.min(GROWTH * pause, LONGEST_REST.toMillis()), masters);
    }

    Schedule dueBy(long latest) {
        return new Schedule(heartbeat, Math.min(due, latest), rest, masters);
    }

    Schedule reportedAt(long now) {
        return new Schedule(now, due, rest, masters);
    }

    String text() {
        return heartbeat + " " + due + " " + rest + " " + masters;
    }
}
