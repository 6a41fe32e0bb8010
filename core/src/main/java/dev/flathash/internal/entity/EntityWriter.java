package dev.flathash.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.rules.SizeRules;
import dev.flathash.internal.rules.Verdict;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.store.WriteResult;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Sends changes. No other class sends a write to an entity's fields.
 *
 * <p>A change within the size rules takes one round trip. A value over the limit takes one more before it, and a rule
 * that lets a breach through asks for one more attempt. Each such attempt has a wider limit than the one before,
 * and the ceilings end that.
 */
public final class EntityWriter implements ChangeWriter {

    private static final Script WRITE = Bundle.script("entity-write");
    private static final Script INCREMENT = Bundle.script("entity-increment");

    private final HashStore store;
    private final SizeRules rules;

    public EntityWriter(HashStore store, SizeRules rules) {
        this.store = store;
        this.rules = rules;
    }

    @Override
    public ScriptResult write(Change change) {
        checkValues(change);
        ScriptResult result;
        do {
            result = ScriptResult.of(store.run(call(change)));
        } while (change.judge(result) == Verdict.RETRY);
        return result;
    }

    @Override
    public List<WriteResult<ScriptResult>> writeAll(List<Change> changes) {
        compareWithStored(oversized(changes, false));
        changes.forEach(Change::forgetTolerated);
        Map<Change, WriteResult<ScriptResult>> results = new HashMap<>();
        List<Change> pending = changes;
        while (!pending.isEmpty()) {
            List<ChangePack> packs = ChangePack.pack(pending, store);
            List<Reply> replies =
                    store.runAll(packs.stream().map(ChangePack::call).toList());
            pending = new ArrayList<>();
            for (int i = 0; i < packs.size(); i++) {
                pending.addAll(packs.get(i).settle(replies.get(i), results));
            }
        }
        return changes.stream()
                .map(change -> requireNonNull(results.get(change)))
                .toList();
    }

    @Override
    public void checkSizes(List<Change> changes) {
        compareWithStored(oversized(changes, true));
    }

    /** Throws or warns for the values of a change that are too long. For most changes it sends nothing. */
    public void checkValues(Change change) {
        if (!change.oversized().isEmpty()) {
            compareWithStored(change.oversized());
            change.forgetTolerated();
        }
    }

    private static ScriptCall call(Change change) {
        Script script = change.isSoleAddition() ? INCREMENT : WRITE;
        return change.addAloneTo(script.call(change.address().keys()), false);
    }

    private List<Change.Oversized> oversized(List<Change> changes, boolean refused) {
        List<Change.Oversized> values = new ArrayList<>();
        changes.forEach(change -> values.addAll(change.oversized()));
        values.removeIf(value -> rules.refuses(value.bytes()) != refused);
        return values;
    }

    /** Throws or warns for each value that is longer than the one it replaces. Without values, it sends nothing. */
    private void compareWithStored(List<Change.Oversized> values) {
        Batches.forEach(values, batch -> {
            List<Reply> stored = store.lengths(
                    batch.stream().map(Change.Oversized::key).toList(),
                    batch.stream().map(Change.Oversized::field).toList());
            for (int i = 0; i < batch.size(); i++) {
                Change.Oversized value = batch.get(i);
                if (value.bytes() > stored.get(i).number()) {
                    rules.valueTooLong(value.key(), value.field(), value.bytes());
                }
            }
        });
    }
}
