package dev.flathash.internal.migrate;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.HashOperations;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.ConcurrencyFailureException;
import org.springframework.dao.DataIntegrityViolationException;

/** The steps that bring one copy of an entity into step with the other. The caller holds the entities' locks. */
record CopySynchronizer<T>(
        HashStore store, EntityType<T> type, HashOperations<T> hashes, HashChanges<T> changes, CopyStates<?> states) {

    private static final int COPY_ATTEMPTS = 16;

    /** Makes each hash a copy of its strings, unless someone who takes no lock has written it since it was seen. */
    void pull(List<CopyState> entities) {
        List<CopyState> behind = entities;
        for (int attempts = 0; !behind.isEmpty(); attempts++) {
            if (attempts == COPY_ATTEMPTS) {
                throw new ConcurrencyFailureException(
                        "Another program kept changing key %s while its old copy was being copied to it."
                                .formatted(behind.get(0).address().quoted()));
            }
            behind = tryPull(behind);
        }
    }

    /** Returns the entities that have changed since they were seen, and are still to be copied. */
    private List<CopyState> tryPull(List<CopyState> entities) {
        List<WriteResult<ScriptResult>> results =
                hashes.writeAll(entities.stream().map(changes::copy).toList());
        List<Address> changed = new ArrayList<>();
        for (int i = 0; i < entities.size(); i++) {
            ScriptResult result = results.get(i).orThrow();
            Address address = entities.get(i).address();
            switch (result.tag()) {
                case ABSENT, EXISTS, CONFLICT -> changed.add(address);
                case FIELDS ->
                    throw new DataIntegrityViolationException(
                            "Key %s has too many fields to take those of its old copy.".formatted(address.quoted()));
                default -> result.requireOk(address.key());
            }
        }
        // A hash that has merely expired is still to be copied, or its strings would be taken for moved.
        return changed.isEmpty()
                ? List.of()
                : states.of(changed).stream().filter(CopyState::isBehind).toList();
    }

    /**
     * Writes each hash's values and lifetime to its strings, and marks it as their copy.
     *
     * @throws ConcurrencyFailureException if strings are no longer as they were read; the others are written
     */
    void push(List<OldCopy> olds) {
        List<Address> addresses = olds.stream().map(OldCopy::address).toList();
        List<Optional<T>> entities = new ArrayList<>();
        hashes.peekStored(addresses).forEachRemaining(entities::addAll);
        List<Long> lifetimes = states.lifetimes(addresses);
        Map<ScriptCall, Address> swaps = new LinkedHashMap<>();
        IdentityHashMap<Address, Change> marks = new IdentityHashMap<>();
        for (int i = 0; i < olds.size(); i++) {
            if (entities.get(i).isEmpty() || lifetimes.get(i) == CopyState.NO_HASH) {
                continue;
            }
            OldCopy old = olds.get(i);
            List<byte @Nullable []> values =
                    old.with(type.model().instances().valuesOf(entities.get(i).get()));
            for (int column = 0; column < values.size(); column++) {
                swaps.put(old.strings().get(column).swapTo(values.get(column), lifetimes.get(i)), old.address());
            }
            marks.put(old.address(), changes.mark(old.address(), OldCopy.digestOf(values)));
        }
        List<Address> overtaken = overtaken(swaps);
        overtaken.forEach(marks::remove);
        // Without a mark, a new hash would count as nobody's copy, and win over the strings that overtook it.
        olds.stream()
                .filter(old -> !old.exists() && overtaken.contains(old.address()))
                .forEach(old -> marks.put(old.address(), changes.mark(old.address(), old.digest())));
        writeMarks(List.copyOf(marks.values()));
        if (!overtaken.isEmpty()) {
            throw new ConcurrencyFailureException("Another program wrote the old copy of key %s at the same time."
                    .formatted(overtaken.get(0).quoted()));
        }
    }

    /**
     * Deletes the strings of entities whose hashes count, but for those that hold what their hashes do not. The mark
     * goes first, or the hash would look like an orphan.
     *
     * @return the entities whose strings another program has written meanwhile
     */
    List<CopyState> removeOld(List<CopyState> entities) {
        writeMarks(entities.stream()
                .filter(entity -> entity.mark() != null || entity.old().exists())
                .map(entity -> changes.mark(entity.address(), null))
                .toList());
        Map<ScriptCall, CopyState> swaps = new LinkedHashMap<>();
        entities.stream()
                .filter(CopyState::isDisposable)
                .forEach(entity ->
                        entity.old().present().forEach(string -> swaps.put(string.swapTo(null, -1), entity)));
        return overtaken(swaps);
    }

    /** Runs swaps, and returns the owners of those that failed. */
    private <E> List<E> overtaken(Map<ScriptCall, E> owners) {
        List<ScriptCall> swaps = List.copyOf(owners.keySet());
        List<Reply> replies = run(swaps);
        return IntStream.range(0, swaps.size())
                .filter(i -> replies.get(i).number() == 0)
                .mapToObj(i -> owners.get(swaps.get(i)))
                .toList();
    }

    void deleteStrings(List<CopyState> entities) {
        run(entities.stream()
                .flatMap(entity -> entity.old().present())
                .map(string -> StringCommands.delete(string.key()))
                .toList());
    }

    void deleteHashes(List<CopyState> entities) {
        hashes.delete(entities.stream().map(CopyState::address).toList());
    }

    private void writeMarks(List<Change> marks) {
        List<WriteResult<ScriptResult>> results = hashes.writeAll(marks);
        for (int i = 0; i < marks.size(); i++) {
            results.get(i).orThrow().isOkUnless(marks.get(i).address().key(), Tag.ABSENT);
        }
    }

    private List<Reply> run(List<ScriptCall> calls) {
        List<Reply> replies = Batches.collect(calls, store::runAll);
        replies.forEach(Reply::requireSuccess);
        return replies;
    }
}
