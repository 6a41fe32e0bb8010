package dev.flathash.internal.near;

import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.Watch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a tracked read returned for one key. */
final class Copy {

    /** Limits staleness after SWAPDB, which Redis does not report. The reload also marks the key as used in Redis. */
    private static final long MAX_AGE_MILLIS = TimeUnit.MINUTES.toMillis(5);

    private static final long NO_LIFETIME = -1;

    private final @Nullable Object id;
    private final ScriptResult result;
    private final Watch watch;
    private final long readAt;
    private final long expiresAt;
    private volatile @Nullable Object shared;

    /**
     * Makes a copy that may be served for {@code millis} after {@code readAt}.
     *
     * @param readAt taken before the read was sent, so that the copy expires no later than the stored entity
     * @param millis the lifetime that is left, as {@code PTTL} gives it
     */
    Copy(@Nullable Object id, ScriptResult result, Watch watch, long readAt, long millis) {
        this.id = id;
        this.result = result;
        this.watch = watch;
        this.readAt = readAt;
        this.expiresAt = readAt
                + TimeUnit.MILLISECONDS.toNanos(
                        millis == NO_LIFETIME ? MAX_AGE_MILLIS : Math.min(millis, MAX_AGE_MILLIS));
    }

    /** Null unless the type is immutable, since any other id may change while it is the key of a map. */
    @Nullable
    Object id() {
        return id;
    }

    ScriptResult result() {
        return result;
    }

    long ageMillis() {
        return TimeUnit.NANOSECONDS.toMillis(Ticker.SYSTEM.nanoTime() - readAt);
    }

    /** The decoded entity, if its type is immutable and an earlier read has decoded it. */
    @Nullable
    Object shared() {
        return shared;
    }

    void share(Object entity) {
        shared = entity;
    }

    boolean isCurrent(long now) {
        return now - expiresAt < 0 && watch.isLive(now);
    }
}
