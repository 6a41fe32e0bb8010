package dev.flathash.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.flathash.BatchWriteException.Outcome;
import dev.flathash.Expiry;
import dev.flathash.OutcomeUnknownException;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.EntityOperations;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.entity.ModifyAttempts;
import dev.flathash.internal.entity.Selection;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.migrate.EntityLocks.Locked;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batch;
import dev.flathash.internal.store.WriteResult;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;

/**
 * The operations on entities that have an old copy too. Each wraps the same operation on the hashes. Many entities are
 * written in groups whose old copies fit in memory together.
 */
record MigratingOperations<T>(
        EntityModel<T> model,
        Selection whole,
        HashOperations<T> hashes,
        MigratingReader<T> reader,
        MigratingWriter writer,
        EntityLocks locks,
        OldCopies olds,
        CopyStates<?> states)
        implements EntityOperations<T> {

    /** A read that renews a lifetime is a write. */
    private boolean renewedByReading() {
        return model.expiry() == Expiry.AFTER_ACCESS;
    }

    @Override
    public Optional<@Nullable Object[]> read(Address address, Selection selection) {
        if (!renewedByReading()) {
            return reader.read(address, selection);
        }
        try (Locked<Address> locked = locks.lock(address)) {
            List<OldCopy> following = writer.catchUp(locked.items());
            Optional<@Nullable Object[]> values = hashes.read(address, selection);
            writer.push(following);
            return values;
        }
    }

    @Override
    public Optional<T> find(Address address) {
        return read(address, whole).map(values -> model.instances().create(values, address.key()));
    }

    @Override
    public List<T> readAll(List<Address> addresses) {
        if (!renewedByReading()) {
            return reader.readAll(addresses);
        }
        List<T> found = new ArrayList<>();
        for (Address address : addresses) {
            try (Locked<Address> locked = locks.lock(address)) {
                List<OldCopy> following = writer.catchUp(locked.items());
                found.addAll(hashes.readAll(locked.items()));
                writer.push(following);
            }
        }
        return found;
    }

    @Override
    public boolean exists(Address address) {
        return reader.exists(address);
    }

    @Override
    public Optional<Duration> timeToLive(Address address) {
        return reader.timeToLive(address);
    }

    @Override
    public Iterator<List<T>> scan() {
        return reader.scan();
    }

    @Override
    public ScriptResult write(Change change) {
        try (Locked<Address> locked = locks.lock(change.address())) {
            List<OldCopy> following = writer.catchUp(locked.items());
            writer.check(change, following);
            ScriptResult result = hashes.write(change);
            writer.push(following);
            return result;
        }
    }

    /** A long value is allowed over one that is as long, which may be in the old copy alone. */
    @Override
    public void checkSizes(List<Change> changes) {
        List<Change> oversized =
                changes.stream().filter(Change::dependsOnLongValue).toList();
        Iterator<List<Change>> groups =
                olds.batcher(oversized, Change::address, Change::bytes).groups(oversized.iterator());
        while (groups.hasNext()) {
            for (Locked<Change> turn : locks.inTurns(groups.next(), Change::address)) {
                try (turn) {
                    writer.catchUp(addresses(turn.items()));
                    hashes.checkSizes(turn.items());
                }
            }
        }
    }

    @Override
    public List<WriteResult<ScriptResult>> writeAll(List<Change> changes) {
        Batch<Change, ScriptResult> batch =
                olds.batcher(changes, Change::address, Change::bytes).start(changes);
        while (batch.next()) {
            writeGroup(batch.group()).forEach(batch::add);
        }
        return batch.results();
    }

    @Override
    public Optional<T> modify(Address address, UnaryOperator<T> function) {
        try (Locked<Address> locked = locks.lock(address)) {
            List<OldCopy> following = writer.catchUp(locked.items());
            ModifyAttempts<T> attempts = hashes.attempts(address, function);
            for (Change change = attempts.next(); change != null; change = attempts.next()) {
                writer.check(change, following);
                attempts.interpret(hashes.write(change));
            }
            writer.push(following);
            return attempts.result();
        }
    }

    @Override
    public long delete(List<Address> addresses) {
        long deleted = 0;
        for (Iterator<List<Address>> groups = olds.groups(addresses); groups.hasNext(); ) {
            for (Locked<Address> turn : locks.inTurns(groups.next(), address -> address)) {
                try (turn) {
                    deleted += writer.deleteLocked(turn.items());
                }
            }
        }
        return deleted;
    }

    @Override
    public boolean expire(Address address, long millis) {
        try (Locked<Address> locked = locks.lock(address)) {
            List<OldCopy> following = writer.catchUp(locked.items());
            boolean existed = hashes.expire(address, millis);
            writer.push(following);
            if (existed) {
                writer.finishExpiring(address);
            }
            return existed;
        }
    }

    @Override
    public void refreshHashes(List<Address> addresses) {
        for (Iterator<List<Address>> groups = olds.groups(addresses); groups.hasNext(); ) {
            List<Address> outdated = states.of(groups.next()).stream()
                    .filter(CopyState::isOutdated)
                    .map(CopyState::address)
                    .toList();
            for (Locked<Address> turn : locks.inTurns(outdated, address -> address)) {
                try (turn) {
                    writer.catchUp(turn.items());
                }
            }
        }
    }

    @Override
    public void requireAllInHashes() {
        if (!states.record().isComplete()) {
            throw new InvalidDataAccessApiUsageException(
                    ("%s is in a migration, and a query would miss the entities that have no hash yet. Complete"
                                    + " the backfill first, and fix the old copies that it cannot copy."
                                    + " See \"Fix what a backfill cannot copy before you query\" in"
                                    + " FlatHash's CHANGELOG.md.")
                            .formatted(model.type().getSimpleName()));
        }
    }

    private List<WriteResult<ScriptResult>> writeGroup(List<Change> group) {
        IdentityHashMap<Change, WriteResult<ScriptResult>> results = new IdentityHashMap<>();
        try {
            for (Locked<Change> turn : locks.inTurns(group, Change::address)) {
                try (turn) {
                    writeLocked(turn.items(), results);
                }
            }
        } catch (DataAccessException stop) {
            group.forEach(change -> results.putIfAbsent(change, new WriteResult<>(Outcome.NOT_SENT, null, stop)));
        }
        return group.stream().map(change -> requireNonNull(results.get(change))).toList();
    }

    /** Adds the changes' results, and throws the first that {@linkplain WriteResult#endsBatch() ends the batch}. */
    private void writeLocked(List<Change> changes, IdentityHashMap<Change, WriteResult<ScriptResult>> results) {
        List<OldCopy> following;
        try {
            following = writer.catchUp(addresses(changes));
            changes.forEach(change -> writer.check(change, following));
        } catch (DataAccessException failure) {
            WriteResult<ScriptResult> refusal = WriteResult.failed(failure, Outcome.REFUSED);
            if (refusal.endsBatch()) {
                throw failure;
            }
            if (changes.size() == 1) {
                results.put(changes.get(0), refusal);
            } else {
                // The fault is one entity's, and must not stop the others.
                changes.forEach(change -> writeLocked(List.of(change), results));
            }
            return;
        }
        List<WriteResult<ScriptResult>> written = push(following, changes, hashes.writeAll(changes));
        for (int i = 0; i < changes.size(); i++) {
            results.put(changes.get(i), written.get(i));
        }
        written.stream().filter(WriteResult::endsBatch).findFirst().ifPresent(WriteResult::orThrow);
    }

    /** A change that has reached its hash and perhaps not its strings has an unknown outcome. */
    private List<WriteResult<ScriptResult>> push(
            List<OldCopy> following, List<Change> changes, List<WriteResult<ScriptResult>> onHashes) {
        try {
            writer.finishDeleting(IntStream.range(0, changes.size())
                    .filter(i -> changes.get(i).intent() == Change.Intent.DELETE)
                    .filter(i -> onHashes.get(i).value() != null
                            && onHashes.get(i).orThrow().is(Tag.OK))
                    .mapToObj(i -> changes.get(i).address())
                    .toList());
            writer.push(following);
            return onHashes;
        } catch (OutcomeUnknownException halfDone) {
            WriteResult<ScriptResult> unknown = WriteResult.failed(halfDone, Outcome.UNKNOWN);
            return onHashes.stream()
                    .map(result -> result.failure() == null ? unknown : result)
                    .toList();
        }
    }

    private static List<Address> addresses(List<Change> changes) {
        return changes.stream().map(Change::address).toList();
    }
}
