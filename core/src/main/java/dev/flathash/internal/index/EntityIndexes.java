package dev.flathash.internal.index;

import dev.flathash.OutcomeUnknownException;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.WriteExecutor;
import dev.flathash.internal.index.IndexStatus.State;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.job.Task;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.upkeep.Upkeep;
import dev.flathash.migrate.Job;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;
import org.springframework.dao.TransientDataAccessException;

/** The indexes of one entity type, and the build that they share. */
public final class EntityIndexes {

    /** How long after a failed build the next may start, if no caller waits for it. Each failure is logged. */
    private static final Duration BACKGROUND_RETRY_DELAY = Duration.ofMinutes(1);

    final IndexCheck check;
    private final EntityType<?> type;
    private final List<Index> all;
    private final Map<MappedProperty, Index> byProperty = new HashMap<>();
    private final IndexProtocol protocol;
    private final IndexBuild builds;
    private final Upkeep upkeep;
    private final Ticker ticker;
    private final IndexTiming timing;

    private @Nullable Job build;
    private long buildStarted;

    private volatile boolean checkedAtStart;

    EntityIndexes(
            EntityType<?> type,
            WriteExecutor executor,
            HashContext context,
            IndexProtocol protocol,
            Upkeep upkeep,
            IndexTiming timing) {
        this.type = type;
        this.all = IndexRules.indexesOf(type);
        all.forEach(index -> byProperty.putIfAbsent(index.property(), index));
        this.protocol = protocol;
        this.builds = new IndexBuild(this, type, executor, context.store(), protocol);
        this.check = new IndexCheck(this, type, context.store(), protocol.store, builds, upkeep);
        this.upkeep = upkeep;
        this.ticker = context.ticker();
        this.timing = timing;
    }

    public List<Index> all() {
        return all;
    }

    public Optional<Index> on(MappedProperty property) {
        return Optional.ofNullable(byProperty.get(property));
    }

    /** Asks the store for the state of each index. */
    public List<IndexStatus> status() {
        return all.stream().map(this::statusOf).toList();
    }

    private IndexStatus statusOf(Index index) {
        List<IndexStore.Shard> shards = protocol.store.shards(index);
        State state = shards.stream().anyMatch(shard -> shard.marker().length == 0)
                ? State.MISSING
                : shards.stream().allMatch(IndexStore.Shard::isReady) ? State.READY : State.BUILDING;
        long entries = shards.stream().mapToLong(IndexStore.Shard::members).sum();
        return new IndexStatus(
                keyspace(),
                index.property().name(),
                index.kind(),
                state,
                entries,
                entries == 0 ? 0 : protocol.cleaner.sweeperOf(index).deadRatio(),
                check.duplicatesOf(index),
                state == State.READY ? null : runningBuild());
    }

    public Task reindex() {
        return check::reindex;
    }

    String keyspace() {
        return type.model().keyspace();
    }

    static String beingBuilt(Index index) {
        return "the index of %s is being built".formatted(index);
    }

    /** Makes sure that a build is under way. Returns the error of the last one, if a retry would not cure it. */
    Optional<DataAccessException> ensureBuild(Index index) {
        return requestBuild(timing.restAfterFailure())
                .flatMap(Job::error)
                .filter(error -> !(error instanceof DataAccessResourceFailureException
                        || error instanceof OutcomeUnknownException
                        || error instanceof TransientDataAccessException))
                .map(error -> new InvalidDataAccessResourceUsageException(
                        "The index of %s cannot be built. %s".formatted(index, error.getMessage()), error));
    }

    /** Starts a build for a caller that does not wait for it. */
    void requestBuild() {
        requestBuild(BACKGROUND_RETRY_DELAY);
    }

    /** Starts a build unless one is running or has just failed, and returns the latest. */
    private synchronized Optional<Job> requestBuild(Duration retryDelay) {
        Job last = build;
        boolean justFailed = last != null
                && last.state() == Job.State.FAILED
                && ticker.nanoTime() - buildStarted
                        < last.progress().elapsed().plus(retryDelay).toNanos();
        if (runningBuild() == null && !justFailed) {
            buildStarted = ticker.nanoTime();
            build = upkeep.startExclusive(
                            "index " + keyspace(), "build " + check.name(), () -> !areReady(), this::build)
                    .orElse(null);
        }
        return Optional.ofNullable(build);
    }

    /** In a store that has just been emptied, an empty index is complete and needs no build. */
    void markReady() {
        all.forEach(index -> protocol.store.addMarkers(index, IndexStore.READY));
    }

    /** Starts the build of an index that is new, or was left half built. It asks until the store has answered once. */
    void buildIfUnready() {
        if (!checkedAtStart && !areReady()) {
            requestBuild();
        }
        checkedAtStart = true;
    }

    /** Makes {@link #buildIfUnready} ask the store again, and schedules a check. */
    void checkAgain() {
        upkeep.restart(check);
        checkedAtStart = false;
    }

    boolean areReady() {
        return all.stream().allMatch(protocol.store::isReady);
    }

    boolean isBuilding() {
        return runningBuild() != null;
    }

    /** Adds the number of duplicates that the last pass has found, for each property that has any. */
    void collectDuplicates(Map<String, Long> found) {
        all.stream()
                .filter(index -> check.duplicatesOf(index) > 0)
                .forEach(index -> found.put(keyspace() + "." + index.property().name(), check.duplicatesOf(index)));
    }

    /** A check follows each build, since writes that were under way, or that lack the index, may have been missed. */
    private void build(Run run) {
        builds.build(run);
        upkeep.restart(check);
    }

    private synchronized @Nullable Job runningBuild() {
        return build != null && build.state() == Job.State.RUNNING ? build : null;
    }
}
