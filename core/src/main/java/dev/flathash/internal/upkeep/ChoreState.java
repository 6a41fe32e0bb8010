package dev.flathash.internal.upkeep;

import dev.flathash.internal.job.JobRunner;
import dev.flathash.migrate.Job;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What this instance knows of one chore. It only plans: {@link Upkeep} sends, on one thread. */
final class ChoreState {

    private final Chore chore;
    private final UpkeepTiming timing;
    private final AtomicInteger restartsAsked = new AtomicInteger();

    private volatile boolean inherited;
    private volatile Chore.Result result = Chore.Result.UNSETTLED;

    private int restartsMade;
    private @Nullable Long firstHeartbeat;
    private @Nullable Job job;
    private long jobDue;

    ChoreState(Chore chore, boolean inherited, UpkeepTiming timing) {
        this.chore = chore;
        this.inherited = inherited;
        this.timing = timing;
    }

    Chore chore() {
        return chore;
    }

    void restart() {
        restartsAsked.incrementAndGet();
    }

    /** Keeps the chore even when no data is left, as the application uses its feature. */
    void keep() {
        inherited = false;
    }

    /** Whether a restart was asked for, or a pass has ended, since the ledger was last written. */
    boolean hasUnrecordedChange() {
        return restartsAsked.get() != restartsMade || (job != null && job.state() != Job.State.RUNNING);
    }

    /**
     * Works out what the ledger should say now.
     *
     * <p>A new instance writes no heartbeat until it has seen the stored one change. If that never changes, no other
     * instance is running, and there was a time without any. The schedule then turns silent, and begins again.
     */
    Plan plan(@Nullable Schedule stored, long now, int masters) {
        int restarts = restartsAsked.get();
        Chore.Result ending = ending();
        if (firstHeartbeat == null) {
            firstHeartbeat = stored == null ? 0 : stored.heartbeat();
        }
        if (stored == null || restarts != restartsMade || stored.masters() != masters) {
            return new Plan(Schedule.begin(now, masters, timing), restarts, ending);
        }
        if (stored.isSilent(now, timing)) {
            // A due pass stays due. Otherwise an application that only runs briefly would put it off for ever.
            return new Plan(Schedule.begin(now, masters, timing).dueBy(Math.max(now, stored.due())), restarts, ending);
        }
        // If the schedule has started again during the pass, that pass may have missed the cause.
        Schedule next = ending != null && stored.due() == jobDue ? stored.afterPass(now, ending, timing) : stored;
        next = next.dueBy(now
                + Math.max(chore.longestRest().toMillis(), timing.firstRest().toMillis()));
        return new Plan(stored.heartbeat() == firstHeartbeat ? next : next.reportedAt(now), restarts, ending);
    }

    /** Notes that the ledger has taken a plan. */
    void recorded(Plan plan) {
        restartsMade = plan.restarts();
        job = plan.ending() == null ? job : null;
    }

    boolean isOver(Plan plan) {
        return inherited && plan.ending() == Chore.Result.NOTHING_LEFT;
    }

    boolean isIdle() {
        return job == null;
    }

    /** Starts the pass, and returns false if the runner has no room for it. */
    boolean start(JobRunner jobs, Schedule schedule) {
        result = Chore.Result.UNSETTLED;
        jobDue = schedule.due();
        job = jobs.startIfPossible(chore.jobName(), run -> result = chore.perform(run))
                .orElse(null);
        return job != null;
    }

    /** A pass that has failed is made again soon. One that an operator has cancelled is not. */
    private Chore.@Nullable Result ending() {
        return job == null
                ? null
                : switch (job.state()) {
                    case RUNNING -> null;
                    case CANCELLED -> Chore.Result.SETTLED;
                    case COMPLETED, FAILED -> result;
                };
    }

    /** A schedule to store, with the restarts and the end of a pass that it accounts for. */
    record Plan(Schedule schedule, int restarts, Chore.@Nullable Result ending) {}
}
