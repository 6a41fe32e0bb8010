package dev.flathash.internal.job;

import dev.flathash.migrate.Job;
import java.util.function.Consumer;
import org.springframework.util.Assert;

/** Collects a job's {@link Job.Options}. */
final class JobOptions implements Job.Options {

    private int rate;
    private boolean dry;

    JobOptions(int defaultRate, Consumer<Job.Options> customizer) {
        rate(defaultRate);
        customizer.accept(this);
    }

    @Override
    public Job.Options rate(int itemsPerSecond) {
        Assert.isTrue(itemsPerSecond > 0, () -> "A job's rate must be positive, but is " + itemsPerSecond);
        this.rate = itemsPerSecond;
        return this;
    }

    @Override
    public Job.Options dryRun() {
        this.dry = true;
        return this;
    }

    int rate() {
        return rate;
    }

    boolean isDry() {
        return dry;
    }
}
