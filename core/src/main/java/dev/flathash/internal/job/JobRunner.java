package dev.flathash.internal.job;

import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.schedule.Daemons;
import dev.flathash.internal.text.Redactor;
import dev.flathash.migrate.Job;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.springframework.util.Assert;

/** Gives each job a thread, and remembers the last that ended. */
public final class JobRunner implements AutoCloseable {

    private static final int MOST_RUNNING = 32;
    private static final int ENDED_KEPT = 20;
    private static final Duration GRACE = Duration.ofSeconds(5);

    private final int defaultRate;
    private final Ticker ticker;
    private final Redactor redactor;
    private final Deque<Job> newestFirst = new ArrayDeque<>();

    private long lastId;
    private boolean closed;

    public JobRunner(int defaultRate, Ticker ticker, Redactor redactor) {
        this.ticker = ticker;
        this.redactor = redactor;
        this.defaultRate = defaultRate;
    }

    /** Starts a task, or returns the running job that has the same name and the same {@code dryRun}. */
    public synchronized Job start(String name, Consumer<Job.Options> customizer, Task task) {
        Assert.state(!closed, "The application is shutting down");
        JobOptions options = new JobOptions(defaultRate, customizer);
        List<Job> running = newestFirst.stream().filter(JobRunner::isRunning).toList();
        for (Job job : running) {
            if (job.name().equals(name) && job.dryRun() == options.isDry()) {
                Assert.state(
                        task.mayJoin(),
                        () -> "Job '%s' is running, perhaps with other options. Wait for it.".formatted(name));
                return job;
            }
        }
        Assert.state(running.size() < MOST_RUNNING, MOST_RUNNING + " jobs are running already. Wait for one to end.");

        RunningJob job = new RunningJob(++lastId, name, options, ticker, redactor);
        newestFirst.removeAll(newestFirst.stream()
                .filter(other -> !isRunning(other))
                .skip(ENDED_KEPT)
                .toList());

        Daemons.newThread("flathash-job-" + job.id(), () -> job.perform(task)).start();
        // Listed only once its thread has started, or it would show as running for ever.
        newestFirst.addFirst(job);
        return job;
    }

    /** Starts a task on FlatHash's own initiative, unless the runner is closed or full. */
    public synchronized Optional<Job> startIfPossible(String name, Task task) {
        boolean full = newestFirst.stream().filter(JobRunner::isRunning).count() >= MOST_RUNNING;
        return closed || full ? Optional.empty() : Optional.of(start(name, options -> {}, task));
    }

    public boolean isDry(Consumer<Job.Options> customizer) {
        return new JobOptions(defaultRate, customizer).isDry();
    }

    public synchronized List<Job> list() {
        return List.copyOf(newestFirst);
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
        }
        cancelAll();
    }

    /** Cancels every job, and waits a little for each to finish its batch. */
    public void cancelAll() {
        list().forEach(Job::cancel);
        try {
            for (Job job : list()) {
                job.await(GRACE);
            }
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean isRunning(Job job) {
        return job.state() == Job.State.RUNNING;
    }
}
