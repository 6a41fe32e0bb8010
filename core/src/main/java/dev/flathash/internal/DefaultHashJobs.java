package dev.flathash.internal;

import dev.flathash.ShardedMap;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.index.Indexes;
import dev.flathash.internal.job.JobRunner;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.migrate.Migration;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.internal.repair.Compaction;
import dev.flathash.internal.repair.Rewrite;
import dev.flathash.internal.repair.RewritePlan;
import dev.flathash.internal.repair.Split;
import dev.flathash.internal.text.Utf8;
import dev.flathash.migrate.HashJobs;
import dev.flathash.migrate.Job;
import dev.flathash.migrate.RewriteOptions;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.util.Assert;

/** Finds the task for each request, and gives it to the runner. */
public final class DefaultHashJobs implements HashJobs, AutoCloseable {

    private final HashContext context;
    private final EntityRepositories repositories;
    private final Migrations migrations;
    private final Indexes indexes;
    private final JobRunner runner;

    public DefaultHashJobs(
            HashContext context,
            EntityRepositories repositories,
            Migrations migrations,
            Indexes indexes,
            JobRunner runner) {
        this.context = context;
        this.repositories = repositories;
        this.migrations = migrations;
        this.indexes = indexes;
        this.runner = runner;
    }

    @Override
    public Job compact(String keyspace, Consumer<Job.Options> options) {
        Keyspace found = context.keyspaces()
                .find(keyspace)
                .orElseThrow(() -> new IllegalArgumentException(
                        "There is no keyspace %s. If another program writes it, see flathash.inspection.keyspaces."
                                .formatted(Utf8.quote(keyspace))));
        return runner.start("compact " + keyspace, options, new Compaction(context, found));
    }

    @Override
    public Job rewrite(Class<?> entityType, Consumer<RewriteOptions> options) {
        migrations.requireNone(entityType, "a rewrite");
        EntityType<?> type = repositories.typeOf(entityType);
        RewritePlan plan = new RewritePlan(type.model());
        options.accept(plan);
        Task task = new Rewrite(type, repositories.executor, plan, context);
        return runner.start("rewrite " + type.model().keyspace(), plan.jobOptions(), task);
    }

    @Override
    public Job shard(String key, ShardedMap<?, ?> target, Consumer<Job.Options> options) {
        return runner.start(
                "shard " + context.redactor().redact(Utf8.encode(key)),
                options,
                new Split(context.store(), key, target));
    }

    @Override
    public Job backfill(Class<?> entityType, Consumer<Job.Options> options) {
        Migration<?> migration = migrations.of(entityType);
        return runner.start("backfill " + migration.keyspace(), options, migration.backfill());
    }

    @Override
    public Job removeOld(Class<?> entityType, Consumer<Job.Options> options) {
        Migration<?> migration = migrations.of(entityType);
        Assert.state(
                migration.plan().phase() == Phase.REMOVE_OLD || runner.isDry(options),
                "The old copies are still in use. Set the migration's phase to remove-old first.");
        return runner.start("remove-old " + migration.keyspace(), options, migration.removeOld());
    }

    @Override
    public Job reindex(Class<?> entityType, Consumer<Job.Options> options) {
        String keyspace = repositories.typeOf(entityType).model().keyspace();
        return runner.start(
                "reindex " + keyspace, options, indexes.of(entityType).reindex());
    }

    @Override
    public List<Job> list() {
        return runner.list();
    }

    @Override
    public void close() {
        runner.close();
    }
}
