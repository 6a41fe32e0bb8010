package dev.flathash.internal.atomic;

import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.counter.CounterIncrement;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.lang.annotation.Target;
import java.util.function.Function;

/** An increment of a counter. */
record CounterStep(CounterIncrement increment) implements AtomicStep {

    private static final byte[] COUNTER = Utf8.encode("counter");

    @Override
    public KeyspaceContext scope() {
        return increment.scope();
    }

    @Override
    public byte[][] keys() {
        return new byte[][] {increment.key()};
    }

    @Override
    public Addition addition() {
        return increment.addition();
    }

    @Override
    public Target target() {
        return increment.addition().delta() < 0 ? Target.DEBITED_COUNTERS : Target.ANY_COUNTERS;
    }

    @Override
    public void describe(Fingerprint fingerprint, ValueDigest values, Function<MappedProperty, byte[]> naming) {
        fingerprint
                .add(COUNTER)
                .add(increment.key())
                .add(addition().field())
                .add(Utf8.encode(addition().delta()));
    }

    @Override
    public void addTo(ScriptCall call) {
        increment.addTo(call.with(COUNTER));
    }

    @Override
    public void requireOk(ScriptResult result) {
        result.requireOk(increment.key());
    }
}
