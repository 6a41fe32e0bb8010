package dev.flathash.internal.entity;

import dev.flathash.BatchWriteException.Outcome;
import dev.flathash.CrossSlotException;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.Slot;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataAccessResourceFailureException;

/** Independent changes to entities of one type, in calls that are small enough to hold no server for long. */
public final class BatchWrite implements WriteSet {

    private static final Script WRITE_ALL = Bundle.script("entity-write-all");

    private static final int MAX_CHANGES = 50;

    /** In arguments, where a kilobyte counts as one more. */
    private static final int MAX_WEIGHT = 1500;

    private final List<PendingChange> changes;
    private final HashStore store;
    private List<List<PendingChange>> packs = List.of();

    public BatchWrite(List<PendingChange> changes, HashStore store) {
        this.changes = changes;
        this.store = store;
    }

    public static BatchWrite of(List<Change> changes, HashStore store) {
        return new BatchWrite(changes.stream().map(PendingChange::new).toList(), store);
    }

    @Override
    public boolean isBatch() {
        return true;
    }

    @Override
    public List<PendingChange> changes() {
        List<PendingChange> open = new ArrayList<>(changes);
        open.removeIf(PendingChange::isFinal);
        return open;
    }

    @Override
    public List<ScriptCall> encode(List<PendingChange> ready) {
        packs = pack(ready);
        return packs.stream().map(BatchWrite::call).toList();
    }

    @Override
    public void settle(List<Reply> replies) {
        for (int i = 0; i < packs.size(); i++) {
            settle(packs.get(i), replies.get(i));
        }
    }

    /** The result of each change, in order, once the batch is written. */
    public List<WriteResult<ScriptResult>> results() {
        return changes.stream().map(PendingChange::result).toList();
    }

    private List<List<PendingChange>> pack(List<PendingChange> some) {
        List<List<PendingChange>> packed = new ArrayList<>();
        Map<Group, Pack> open = new HashMap<>();
        for (PendingChange pending : some) {
            Group group = new Group(store.slotOf(pending.change().address().key()), pending.options());
            long weight = pending.encoded().weight() + pending.change().bytes() / 1024;
            Pack pack = open.get(group);
            if (pack == null || pack.changes.size() == MAX_CHANGES || pack.weight + weight > MAX_WEIGHT) {
                pack = new Pack();
                packed.add(pack.changes);
                open.put(group, pack);
            }
            pack.changes.add(pending);
            pack.weight += weight;
        }
        return packed;
    }

    private static ScriptCall call(List<PendingChange> pack) {
        List<byte[]> keys = new ArrayList<>();
        pack.forEach(
                pending -> Collections.addAll(keys, pending.change().address().keys()));
        ScriptCall call = WRITE_ALL.call(keys.toArray(byte[][]::new)).with(keys.size() / pack.size());
        pack.get(0).options().addTo(call);
        call.declare(keys.size(), PendingChange.namedKeys(pack));
        pack.forEach(pending -> pending.encoded().addTo(call));
        return pack.stream().allMatch(pending -> pending.change().expendable()) ? call.expendable() : call;
    }

    private void settle(List<PendingChange> pack, Reply reply) {
        DataAccessException failure = reply.failure();
        if (failure instanceof CrossSlotException && pack(pack).size() > 1) {
            // The store has only now learnt that it is sharded.
            pack.forEach(pending -> pending.requestRetry(Retry.AT_ONCE));
            return;
        }
        // A script is not rolled back, so an error within it says nothing of the changes before it.
        boolean refused = failure == null
                || failure instanceof DataAccessResourceFailureException
                || failure instanceof CrossSlotException;
        for (int i = 0; i < pack.size(); i++) {
            try {
                pack.get(i).settle(ScriptResult.of(reply.at(1 + i)));
            } catch (DataAccessException own) {
                pack.get(i).fail(own, refused ? Outcome.REFUSED : Outcome.UNKNOWN);
            }
        }
    }

    /** The changes of one call. */
    private static final class Pack {
        final List<PendingChange> changes = new ArrayList<>();
        long weight;
    }

    private record Group(Slot slot, PendingChange.Options options) {}
}
