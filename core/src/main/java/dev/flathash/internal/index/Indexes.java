package dev.flathash.internal.index;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.WriteExecutor;
import dev.flathash.internal.entity.WriteSender;
import dev.flathash.internal.entity.WriteSet;
import dev.flathash.internal.mapping.EntityShapeException;
import dev.flathash.internal.schedule.Scheduler;
import dev.flathash.internal.telemetry.LogThrottle;
import dev.flathash.internal.upkeep.Upkeep;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The application's indexes, and the background work that builds and sweeps them. */
public final class Indexes {

    private static final Log logger = LogFactory.getLog(Indexes.class);

    /** By default a status is read every 10 seconds, and every 21 minutes when nothing changes. */
    private static final int TURNS_PER_STATUS = 20;

    private static final int LONGEST_STATUS_INTERVAL = 128;

    final IndexProtocol protocol;
    private final HashContext context;
    private final Upkeep upkeep;
    private final IndexTiming timing;
    private final Map<Class<?>, EntityIndexes> byType = new ConcurrentHashMap<>();
    private final LogThrottle failures = new LogThrottle();
    private final List<Consumer<IndexStatus>> listeners = new CopyOnWriteArrayList<>();

    public Indexes(HashContext context, Upkeep upkeep, IndexTiming timing) {
        this.context = context;
        this.timing = timing;
        this.upkeep = upkeep;
        this.protocol = new IndexProtocol(new IndexStore(context.store()), context, timing.stampValidity());
    }

    /**
     * Starts to keep the indexes of a type. Nothing is sent on the caller's thread.
     *
     * @throws EntityShapeException if one is declared wrongly
     */
    public EntityIndexes register(EntityType<?> type, WriteExecutor executor) {
        EntityIndexes indexes = new EntityIndexes(type, executor, context, protocol, upkeep, timing);
        byType.put(type.model().type(), indexes);
        if (indexes.all().isEmpty()) {
            upkeep.inherit(indexes.check);
        } else {
            upkeep.add(indexes.check);
            watch(indexes);
        }
        return indexes;
    }

    /** Sweeps the indexes and reads their status, each less and less often while nothing changes. */
    private void watch(EntityIndexes indexes) {
        AtomicBoolean changed = new AtomicBoolean();
        Duration turn = timing.sweepPause();
        repeat("index-sweeper", turn, turn, () -> {
            if (!upkeep.isHeld()) {
                Scheduler.runCatching(indexes::buildIfUnready, this::report);
                for (Index index : indexes.all()) {
                    Sweeper sweeper = protocol.cleaner.sweeperOf(index);
                    Scheduler.runCatching(() -> changed.compareAndSet(false, sweeper.takeTurn()), this::report);
                }
            }
        });

        IdleBackoff backoff = new IdleBackoff(LONGEST_STATUS_INTERVAL);
        AtomicLong entries = new AtomicLong();
        repeat("index-status", turn.multipliedBy(2), turn.multipliedBy(TURNS_PER_STATUS), () -> {
            boolean active = changed.getAndSet(false) || indexes.isBuilding();
            if (!listeners.isEmpty() && (backoff.isDue() || active)) {
                long now = statusOf(indexes).stream()
                        .mapToLong(IndexStatus::entries)
                        .sum();
                backoff.ran(entries.getAndSet(now) != now || active);
            }
        });
    }

    /** Marks every index as ready in a store that has just been emptied, and whose clock may have been set back. */
    public void reset() {
        protocol.forgetTime();
        byType.values().forEach(EntityIndexes::markReady);
    }

    /** Wraps the sender of a write that touches an index. */
    public WriteSender around(WriteSet writes, WriteSender sender) {
        List<IndexedChange> indexed = new ArrayList<>();
        for (PendingChange pending : writes.changes()) {
            EntityIndexes owner = of(pending.change().type());
            List<IndexEdit> edits = owner.all().isEmpty() ? List.of() : IndexEdit.of(pending.change(), owner.all());
            if (!edits.isEmpty()) {
                indexed.add(new IndexedChange(pending, owner, edits));
            }
        }
        return indexed.isEmpty() ? sender : new IndexedWrite(protocol, indexed, sender);
    }

    /** The entities that share a unique value, by {@code keyspace.property}. It sends nothing. */
    public Map<String, Long> duplicates() {
        Map<String, Long> found = new TreeMap<>();
        byType.values().forEach(indexes -> indexes.collectDuplicates(found));
        return found;
    }

    public EntityIndexes of(Class<?> type) {
        return Objects.requireNonNull(byType.get(type));
    }

    /** Asks the store for the state of the indexes in some keyspaces, after it has removed replaced members. */
    public List<IndexStatus> status(Predicate<String> keyspaces) {
        protocol.cleaner.catchUp();
        return byType.values().stream()
                .filter(indexes -> keyspaces.test(indexes.keyspace()))
                .sorted(Comparator.comparing(EntityIndexes::keyspace))
                .flatMap(indexes -> statusOf(indexes).stream())
                .toList();
    }

    /** Tells a listener every status that is read. With a listener, they are read in the background too. */
    public void listen(Consumer<IndexStatus> listener) {
        listeners.add(listener);
    }

    /** Makes cancelled builds start again once the scheduler runs. */
    public void checkAgain() {
        byType.values().forEach(EntityIndexes::checkAgain);
    }

    private List<IndexStatus> statusOf(EntityIndexes indexes) {
        List<IndexStatus> found = indexes.status();
        listeners.forEach(found::forEach);
        return found;
    }

    private void repeat(String name, Duration delay, Duration pause, Runnable work) {
        context.scheduler().repeat(name, delay, pause, work, this::report);
    }

    private void report(Throwable failure) {
        if (context.scheduler().isRunning() && failures.admits()) {
            logger.warn("The indexes could not be checked. Queries stay right, and it is tried again.", failure);
        }
    }
}
