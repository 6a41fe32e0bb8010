package dev.flathash.autoconfigure;

import dev.flathash.autoconfigure.MigrationProperties.Move;
import dev.flathash.autoconfigure.MigrationProperties.Start;
import dev.flathash.internal.migrate.Migrations;
import dev.flathash.internal.migrate.Phase;
import dev.flathash.migrate.HashJobs;
import dev.flathash.migrate.Job;
import java.util.Collection;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;

/** Starts each migration's job with the application, and cancels all jobs before the store goes away. */
final class MigrationStarter implements SmartLifecycle {

    private static final Log logger = LogFactory.getLog(MigrationStarter.class);

    private final Collection<Move> moves;
    private final Migrations migrations;
    private final HashJobs jobs;

    private volatile boolean running;

    MigrationStarter(Collection<Move> moves, Migrations migrations, HashJobs jobs) {
        this.moves = moves;
        this.migrations = migrations;
        this.jobs = jobs;
    }

    @Override
    public void start() {
        running = true;
        moves.stream().filter(move -> move.phase() == Phase.WRITE_BOTH).forEach(this::reopenBackfill);
        moves.stream().filter(move -> move.job() != Start.NONE).forEach(this::start);
    }

    private void start(Move move) {
        boolean dry = move.job() == Start.DRY_RUN;
        Consumer<Job.Options> options = dry ? Job.Options::dryRun : unchanged -> {};
        if (move.phase() == Phase.REMOVE_OLD) {
            jobs.removeOld(move.entity(), options);
        } else if (dry || (move.phase() == Phase.READ_NEW && needsBackfill(move))) {
            jobs.backfill(move.entity(), options);
        }
    }

    /** Assumes so if the store is down, so that the application still starts. The job then reports the outage. */
    private boolean needsBackfill(Move move) {
        try {
            return migrations.of(move.entity()).record().isDue();
        } catch (DataAccessException unknown) {
            return true;
        }
    }

    /**
     * Should this fail, reads and writes by id still see the old application's changes, and the last job copies them.
     */
    private void reopenBackfill(Move move) {
        try {
            migrations.of(move.entity()).record().reopen();
        } catch (DataAccessException storeIsDown) {
            logger.debug("The backfill of " + move.entity().getName() + " could not be reopened", storeIsDown);
        }
    }

    @Override
    public void stop() {
        running = false;
        jobs.list().forEach(Job::cancel);
    }

    @Override
    public boolean isRunning() {
        return running;
    }
}
