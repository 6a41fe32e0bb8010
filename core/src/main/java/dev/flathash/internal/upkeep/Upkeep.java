package dev.flathash.internal.upkeep;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.retry.Backoff;
import dev.flathash.internal.retry.RetryPolicy;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.telemetry.LogThrottle;
import dev.flathash.migrate.Job;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Starts each {@link Chore} as a job when it is due. The instances agree through the {@link Ledger}, to which each
 * sends one heartbeat for all its chores. With no chore it has no thread and sends nothing.
 */
public final class Upkeep {

    private static final Log logger = LogFactory.getLog(Upkeep.class);

    /** The turns between heartbeats while a lease needs renewing, and after a failure. */
    private static final int SHORT_WAIT = 10;

    private static final RetryPolicy WAITING = new RetryPolicy(Duration.ofMillis(10), Duration.ofSeconds(1));

    private final HashContext context;
    private final JobRunner jobs;
    private final UpkeepTiming timing;
    private final Ledger ledger;
    private final Leases leases;
    private final Map<String, ChoreState> chores = new ConcurrentHashMap<>();
    private final Map<String, Chore> inheritable = new HashMap<>();
    private final LogThrottle failures = new LogThrottle();
    private final AtomicLong turnsToWait = new AtomicLong();

    private volatile Map<String, String> known = Map.of();
    private volatile BooleanSupplier started = () -> true;
    private Scheduler.@Nullable Task task;

    public Upkeep(HashContext context, JobRunner jobs, UpkeepTiming timing) {
        this.context = context;
        this.jobs = jobs;
        this.timing = timing;
        this.ledger = new Ledger(context.store(), context.keyspaces().prefix());
        this.leases = new Leases(ledger);
    }

    /** Holds back the work that no call waits for, so that it does not slow the application's start. */
    public void holdUntil(BooleanSupplier started) {
        this.started = started;
    }

    public boolean isHeld() {
        return !started.getAsBoolean();
    }

    /** Schedules a chore. Nothing is sent on the caller's thread. */
    public synchronized void add(Chore chore) {
        inheritable.remove(chore.name());
        take(chore, false).keep();
    }

    /**
     * Schedules a chore only if an earlier run of the application has left data for it. The ledger then has a field
     * that starts with the chore's name.
     */
    public synchronized void inherit(Chore chore) {
        inheritable.put(chore.name(), chore);
        learn(known);
    }

    /** Reads the ledger to find chores to inherit, without a thread or a round trip of its own. */
    public void readLedgerWithNextScript() {
        ledger.readWithNextScript(this::learn);
    }

    /** Starts a chore's schedule again, as after a failover. */
    public void restart(Chore chore) {
        Optional.ofNullable(chores.get(chore.name())).ifPresent(ChoreState::restart);
    }

    /**
     * Starts a job that performs a task once it has the named lease, unless the task is no longer needed by then.
     * Returns empty if the runner is closed or full.
     */
    public Optional<Job> startExclusive(String jobName, String lease, BooleanSupplier needed, Task task) {
        return jobs.startIfPossible(jobName, run -> performWithLease(lease, run, needed, task));
    }

    private void performWithLease(String name, Run run, BooleanSupplier needed, Task work) {
        Backoff backoff = run.waiting(WAITING);
        while (run.retrying(needed::getAsBoolean)) {
            if (run.retrying(() -> leases.acquire(name, ledger.read()))) {
                turnsToWait.accumulateAndGet(SHORT_WAIT, Math::min);
                try {
                    work.perform(run);
                    return;
                } finally {
                    leases.release(name);
                }
            }
            backoff.pause();
        }
    }

    /** Tells all instances what a pass has found. An empty finding removes the earlier one. */
    public void publish(String name, String finding) {
        Ledger.Snapshot seen = ledger.read();
        learn((seen.get(name).equals(finding) ? seen : ledger.replace(seen, Map.of(name, finding))).fields());
    }

    /** What was last published under a name, as of the last heartbeat. It sends nothing. */
    public String finding(String name) {
        return known.getOrDefault(name, "");
    }

    /** Forgets the findings about a store that has just been emptied. */
    public void reset() {
        known = Map.of();
    }

    private synchronized void learn(Map<String, String> fields) {
        known = fields;
        inheritable.forEach((name, chore) -> {
            if (fields.keySet().stream().anyMatch(field -> field.startsWith(name))) {
                take(chore, true);
            }
        });
    }

    private ChoreState take(Chore chore, boolean inherited) {
        if (task == null) {
            task = context.scheduler().repeat("upkeep", timing.turn(), timing.turn(), this::turn, this::report);
        }
        return chores.computeIfAbsent(chore.name(), name -> {
            turnsToWait.set(0);
            return new ChoreState(chore, inherited, timing);
        });
    }

    private void turn() {
        if (isHeld() && !leases.holdsAny()) {
            return;
        }
        if (turnsToWait.decrementAndGet() > 0 && chores.values().stream().noneMatch(ChoreState::hasUnrecordedChange)) {
            return;
        }
        turnsToWait.set(UpkeepTiming.TURNS_PER_HEARTBEAT);
        long wait = SHORT_WAIT;
        try {
            wait = heartbeat();
        } finally {
            turnsToWait.accumulateAndGet(wait, Math::min);
        }
    }

    /** Brings the ledger up to date, starts what is due, and returns the turns until that is needed again. */
    private long heartbeat() {
        int masters = context.store().masterIds().hashCode();
        Ledger.Snapshot seen = ledger.read();
        Map<String, String> values = new HashMap<>(leases.renewals(seen));
        Map<ChoreState, ChoreState.Plan> plans = new HashMap<>();
        chores.forEach((name, state) -> {
            ChoreState.Plan plan = state.plan(Schedule.parse(seen.get(name)), seen.time(), masters);
            plans.put(state, plan);
            values.put(name, plan.schedule().text());
        });
        Ledger.Snapshot now = ledger.replace(seen, values);
        learn(now.fields());

        long wait = Long.MAX_VALUE;
        for (Map.Entry<ChoreState, ChoreState.Plan> each : plans.entrySet()) {
            wait = Math.min(wait, follow(each.getKey(), each.getValue(), now));
        }
        return leases.holdsAny() ? Math.min(wait, SHORT_WAIT) : wait;
    }

    private long follow(ChoreState state, ChoreState.Plan plan, Ledger.Snapshot now) {
        String name = state.chore().name();
        Schedule schedule = plan.schedule();
        if (!now.get(name).equals(schedule.text())) {
            return SHORT_WAIT;
        }
        state.recorded(plan);
        if (plan.ending() != null) {
            leases.release(name);
        }
        if (state.isOver(plan)) {
            retire(state, plan, now);
        } else if (schedule.due() > now.time()) {
            return timing.turnsIn(
                    Math.min(schedule.due(), schedule.heartbeat() + timing.longestSilence()) - now.time());
        } else if (state.isIdle() && leases.acquire(name, now) && !state.start(jobs, schedule)) {
            leases.release(name);
        }
        return Long.MAX_VALUE;
    }

    private void retire(ChoreState state, ChoreState.Plan plan, Ledger.Snapshot now) {
        String name = state.chore().name();
        Map<String, String> removals = now.fields().keySet().stream()
                .filter(field -> field.startsWith(name))
                .collect(Collectors.toMap(field -> field, field -> ""));
        learn(ledger.replace(now, removals).fields());
        synchronized (this) {
            if (state.isOver(plan) && chores.remove(name, state) && chores.isEmpty() && task != null) {
                task.cancel();
                task = null;
            }
        }
    }

    private void report(Throwable failure) {
        if (failures.admits()) {
            logger.warn("The upkeep could not schedule its background jobs. It is tried again.", failure);
        }
    }
}
