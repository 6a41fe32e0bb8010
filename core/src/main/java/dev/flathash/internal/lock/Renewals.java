package dev.flathash.internal.lock;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.telemetry.LogThrottle;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * Renews the leases of an application's locks, all of them in each round.
 *
 * <p>A round does not wait for the one before it. So a node that is silent delays no renewal on another node.
 */
public final class Renewals {

    public static final Duration FOREVER = ChronoUnit.FOREVER.getDuration();

    private static final Log logger = LogFactory.getLog(Renewals.class);

    private final HashContext context;
    private final Duration term;
    private final Duration pause;
    private final Duration longestHold;
    private final Map<Object, HeldLock> byAcquisition = new ConcurrentHashMap<>();
    private final LogThrottle throttle = new LogThrottle();

    private Scheduler.@Nullable Task task;

    /** With these times, a lock outlasts three failed renewals. One that is held for longer than given gets no more. */
    public Renewals(HashContext context, Duration longestHold) {
        this(context, Duration.ofSeconds(10), Duration.ofSeconds(2), longestHold);
    }

    Renewals(HashContext context, Duration term, Duration pause, Duration longestHold) {
        this.longestHold = longestHold;
        this.pause = pause;
        this.context = context;
        this.term = term;
    }

    Duration term() {
        return term;
    }

    synchronized void add(Object acquisition, HeldLock hold) {
        byAcquisition.put(acquisition, hold);
        if (task == null) {
            task = context.scheduler().repeat("locks", pause, pause, this::startRound, this::warn);
        }
    }

    void remove(Object acquisition) {
        byAcquisition.remove(acquisition);
    }

    private void startRound() {
        byAcquisition.values().removeIf(hold -> hold.age().compareTo(longestHold) > 0);
        Batches.<Map.Entry<Object, HeldLock>>forEach(
                byAcquisition.entrySet(), batch -> context.scheduler().fork(() -> renew(batch), this::warn));
        restIfIdle();
    }

    private void renew(List<Map.Entry<Object, HeldLock>> batch) {
        long sentAt = context.ticker().nanoTime();
        List<Reply> replies = context.store()
                .runAll(batch.stream()
                        .map(held -> held.getValue().renewal(term))
                        .toList());
        for (int i = 0; i < batch.size(); i++) {
            DataAccessException failure = replies.get(i).failure();
            if (failure != null) {
                warn(failure);
            } else if (replies.get(i).number() == 1) {
                batch.get(i).getValue().leased(sentAt, term);
            } else {
                remove(batch.get(i).getKey());
            }
        }
    }

    private synchronized void restIfIdle() {
        if (task != null && byAcquisition.isEmpty()) {
            task.cancel();
            task = null;
        }
    }

    private void warn(Throwable failure) {
        if (context.scheduler().isRunning() && throttle.admits()) {
            logger.warn("A lock was not renewed, and is lost if that lasts for %s. %s".formatted(term, failure));
        }
    }
}
