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
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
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
    private final Map<Index, Inserts> inserts = new ConcurrentHashMap<>();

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

    /** Counts a member that has replaced none. Nothing else will remove it once its entity has expired. */
    void inserted(Index index) {
        index.statistics().inserted();
        inserts.computeIfAbsent(index, key -> new Inserts(new Sweeper(index, store)))
                .count
                .incrementAndGet();
    }

    /** Has the indexes swept for what was inserted. It does not throw, as the caller's write is made. */
    void sweepSoon() {
        for (Inserts due : inserts.values()) {
            if (due.exceed(MOST_INSERTS)) {
                due.sweep();
            } else if (due.exceed(FEWEST_INSERTS)) {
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
        inserts.values().stream().filter(due -> due.exceed(FEWEST_INSERTS)).forEach(Inserts::sweep);
        stopIfIdle();
    }

    private synchronized void stopIfIdle() {
        if (task != null && replaced.isEmpty()) {
            task.cancel();
            task = null;
        }
    }

    private static void report(Throwable failure) {
        logger.debug("Members of an index are left to the sweeper", failure);
    }

    /**
     * The inserts into one index since its last sweep. A sweep checks one member for every eight inserts, and more if
     * earlier sweeps found dead ones. That is capped for each insert, as a write may have to wait for the sweep.
     */
    private record Inserts(Sweeper sweeper, AtomicInteger count, AtomicLong earned) {

        private static final int INSERTS_PER_CHECK = 8;
        private static final int MOST_CHECKS_PER_INSERT = 8;

        Inserts(Sweeper sweeper) {
            this(sweeper, new AtomicInteger(), new AtomicLong());
        }

        boolean exceed(int limit) {
            return count.get() > limit;
        }

        void sweep() {
            int inserted = count.getAndSet(0);
            long most = (long) MOST_CHECKS_PER_INSERT * inserted;
            int spent = (int) Math.min(most, earned.getAndUpdate(checks -> Math.max(0, checks - most)));
            try {
                earned.addAndGet(
                        (long) Sweeper.CHECKS_PER_DEAD * sweeper.sweep(inserted / INSERTS_PER_CHECK + spent, 0));
            } catch (DataAccessException failure) {
                report(failure);
            }
        }
    }
}
