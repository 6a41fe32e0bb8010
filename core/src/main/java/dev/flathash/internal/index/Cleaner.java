package dev.flathash.internal.index;

import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.store.Reply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;

/**
 * Cleans up after this JVM's writes, a moment later. It removes the members that they have replaced, and sweeps each
 * index in proportion to the members that they have added. If it falls behind, the writers do the work themselves, so
 * dead members stay bounded at any rate of writing. It has a task only while it has work.
 */
final class Cleaner {

    private static final Log logger = LogFactory.getLog(Cleaner.class);

    private static final Duration DELAY = Duration.ofMillis(20);
    private static final int MOST_REPLACED = 10_000;

    private static final int FEWEST_INSERTS = 128;
    private static final int MOST_INSERTS = 2_000;

    private final IndexStore store;
    private final Scheduler scheduler;
    private final BlockingQueue<Member> replaced = new LinkedBlockingQueue<>();
    private final Map<Index, Sweeper> sweepers = new ConcurrentHashMap<>();

    private Scheduler.@Nullable Task task;

    Cleaner(IndexStore store, Scheduler scheduler) {
        this.store = store;
        this.scheduler = scheduler;
    }

    void removeSoon(List<Member> members) {
        if (!members.isEmpty()) {
            replaced.addAll(members);
            if (replaced.size() > MOST_REPLACED) {
                removeReplaced();
            }
            wake();
        }
    }

    Sweeper sweeperOf(Index index) {
        return sweepers.computeIfAbsent(index, key -> new Sweeper(index, store));
    }

    /** Sweeps the indexes that have had enough inserts. It does not throw, as the caller's write is made. */
    void sweepSoon() {
        for (Sweeper sweeper : sweepers.values()) {
            if (sweeper.unsweptInserts() > MOST_INSERTS) {
                sweepForInserts(sweeper);
            } else if (sweeper.unsweptInserts() > FEWEST_INSERTS) {
                wake();
            }
        }
    }

    /** A member that cannot be removed now misleads no query, and a sweep finds it later. */
    void removeNow(List<Member> members) {
        for (Reply reply : store.remove(members)) {
            if (reply.failure() != null) {
                report(reply.failure());
            }
        }
    }

    /** Does the waiting work now, on the caller's thread, after any run that is under way. */
    void catchUp() {
        Scheduler.Task current;
        synchronized (this) {
            current = task;
        }
        if (current != null) {
            current.runNow();
        }
    }

    void removeReplaced() {
        List<Member> members = new ArrayList<>();
        replaced.drainTo(members);
        removeNow(members);
    }

    private synchronized void wake() {
        if (task == null) {
            task = scheduler.repeat("index-cleaner", DELAY, DELAY, this::work, Cleaner::report);
        }
    }

    private void work() {
        removeReplaced();
        sweepers.values().stream()
                .filter(sweeper -> sweeper.unsweptInserts() > FEWEST_INSERTS)
                .forEach(Cleaner::sweepForInserts);
        stopIfIdle();
    }

    private synchronized void stopIfIdle() {
        if (task != null && replaced.isEmpty()) {
            task.cancel();
            task = null;
        }
    }

    private static void sweepForInserts(Sweeper sweeper) {
        try {
            sweeper.sweepForInserts();
        } catch (DataAccessException failure) {
            report(failure);
        }
    }

    static void report(Throwable failure) {
        logger.debug("Members of an index are left to the sweeper", failure);
    }
}
