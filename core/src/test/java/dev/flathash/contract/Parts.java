package dev.flathash.contract;

import dev.flathash.internal.DefaultHashJobs;
import dev.flathash.internal.DefaultHashes;
import dev.flathash.internal.EntityRepositories;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.index.IndexTiming;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.inspect.InspectionSettings;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.internal.migrate.Plan;
import dev.flathash.internal.redis.RedisBackend;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.store.Backend;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Redactor;
import dev.flathash.internal.upkeep.Upkeep;
import dev.flathash.internal.upkeep.UpkeepTiming;
import dev.flathash.testsupport.Cleanup;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import tools.jackson.databind.ObjectMapper;

/** Puts internal parts together with the defaults that Boot would give them. */
public final class Parts {

    public static final InspectionSettings INSPECTION =
            new InspectionSettings(2_000, 100_000, Duration.ofSeconds(1), false);

    static final int DEFAULT_RATE = 5_000;

    private Parts() {}

    public static DefaultHashes hashes(HashContext context) {
        return hashes(context, new Migrations(List.of()));
    }

    public static DefaultHashes hashes(HashContext context, Migrations migrations) {
        return background(context, migrations, DEFAULT_RATE, IndexTiming.DEFAULTS)
                .hashes();
    }

    public static DefaultHashJobs jobs(HashContext context, Migrations migrations, int rate) {
        return background(context, migrations, rate, IndexTiming.DEFAULTS).jobs();
    }

    /** Repositories, and the jobs that know their types. They are closed when the test ends. */
    public static WithJobs withJobs(HashContext context) {
        Background background = background(context);
        return new WithJobs(Cleanup.AFTER_TEST.add(background.hashes()), background.jobs());
    }

    public record WithJobs(DefaultHashes hashes, DefaultHashJobs jobs) {}

    public static Background background(HashContext context) {
        return background(context, Jobs.RATE, IndexTiming.DEFAULTS);
    }

    public static Background background(HashContext context, int rate, IndexTiming timing) {
        return background(context, new Migrations(List.of()), rate, timing);
    }

    /** The upkeep's times keep their usual proportion to those of the indexes. */
    public static Background background(HashContext context, Migrations migrations, int rate, IndexTiming timing) {
        JobRunner runner = new JobRunner(rate, context.ticker(), context.redactor());
        Duration validity = timing.stampValidity();
        Upkeep upkeep = new Upkeep(
                context,
                runner,
                new UpkeepTiming(timing.sweepPause(), validity.multipliedBy(2), validity.multipliedBy(12)));
        Indexes indexes = new Indexes(context, upkeep, timing);
        return new Background(
                context, runner, upkeep, migrations, indexes, new EntityRepositories(context, migrations, indexes));
    }

    /** The parts that an application's repositories and jobs share. */
    public record Background(
            HashContext context,
            JobRunner runner,
            Upkeep upkeep,
            Migrations migrations,
            Indexes indexes,
            EntityRepositories repositories)
            implements AutoCloseable {

        public DefaultHashes hashes() {
            return new DefaultHashes(context, repositories, runner, upkeep);
        }

        public DefaultHashJobs jobs() {
            return new DefaultHashJobs(context, repositories, migrations, indexes, runner);
        }

        @Override
        public void close() {
            context.scheduler().close();
            runner.close();
        }
    }

    public static HashStore store(Backend backend) {
        return new HashStore(backend, false, new Redactor("", false));
    }

    public static RedisBackend redis(RedisConnectionFactory factory) {
        return new RedisBackend(factory, false, Ticker.SYSTEM);
    }

    public static Plan plan(Class<?> entity, String from, Phase phase, Supplier<ObjectMapper> mapper) {
        return new Plan(entity, from, phase, mapper, null, null, Set.of(), false, false);
    }
}
