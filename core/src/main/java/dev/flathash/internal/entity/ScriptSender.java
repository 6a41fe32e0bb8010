package dev.flathash.internal.entity;

import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.ScriptCall;
import java.util.ArrayList;
import java.util.List;
import org.springframework.dao.DataAccessException;

/** Runs the scripts of an attempt, and has their replies read. No other class writes to an entity's fields. */
record ScriptSender(HashStore store, FieldResolver fields) implements WriteSender {

    /** A change that a feature has failed or put off is not sent, nor is any that is written together with it. */
    @Override
    public void send(WriteSet writes) {
        List<PendingChange> changes = writes.changes();
        try {
            if (writes.isBatch()) {
                List<PendingChange> ready = new ArrayList<>(changes);
                ready.removeIf(PendingChange::hasEndedAttempt);
                Markers markers = Markers.neededBy(ready, true);
                List<ScriptCall> calls = new ArrayList<>(writes.encode(ready));
                calls.replaceAll(call -> fields.resolve(call, markers));
                writes.settle(store.runAll(calls));
            } else if (areReady(changes)) {
                // The writes of an atomic call are buffered, so its script does not learn which fields they add.
                Markers markers = Markers.neededBy(changes, writes instanceof SingleWrite);
                writes.settle(
                        List.of(store.run(fields.resolve(writes.encode(changes).get(0), markers))));
            }
        } catch (DataAccessException failure) {
            writes.fail(failure);
        }
        removeReplacedStrings(changes);
    }

    private static boolean areReady(List<PendingChange> changes) {
        for (PendingChange pending : changes) {
            if (pending.hasEndedAttempt()) {
                return false;
            }
        }
        return true;
    }

    /** The write stands if this fails. The string is then left to a delete, an unset or a rewrite. */
    private void removeReplacedStrings(List<PendingChange> changes) {
        List<ScriptCall> calls = new ArrayList<>();
        for (PendingChange pending : changes) {
            if (pending.hasReplacedLongValue()) {
                calls.add(fields.removeReplaced(pending.change().address().key()));
            }
        }
        store.runAll(calls);
    }
}
