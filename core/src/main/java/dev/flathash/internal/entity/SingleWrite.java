package dev.flathash.internal.entity;

import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import java.util.List;

/** One change in a script call of its own. */
record SingleWrite(PendingChange pending, List<PendingChange> changes) implements WriteSet {

    private static final Script WRITE = Bundle.script("entity-write");
    private static final Script INCREMENT = Bundle.script("entity-increment");

    SingleWrite(PendingChange pending) {
        this(pending, List.of(pending));
    }

    @Override
    public List<ScriptCall> encode(List<PendingChange> changes) {
        byte[][] keys = pending.change().address().keys();
        ScriptCall call = (pending.isSoleAddition() ? INCREMENT : WRITE).call(keys);
        return List.of(pending.addAloneTo(call.declare(keys.length, PendingChange.namedKeys(changes)), false));
    }

    @Override
    public void settle(List<Reply> replies) {
        pending.settle(ScriptResult.of(replies.get(0)));
    }
}
