package dev.flathash.internal.counter;

import dev.flathash.Increment;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.FieldLimit;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.telemetry.Outcome;
import dev.flathash.internal.text.Utf8;

/** One increment, over its attempts, of a field that the application names, in a hash that it may create. */
public final class CounterIncrement {

    private static final Script INCREMENT = Bundle.script("counter-increment");
    private static final byte[] NEVER = {};

    private final KeyspaceContext scope;
    private final Lifetime lifetime;
    private final FieldLimit limit;
    private final byte[] removedFrom;
    private Addition addition;

    public CounterIncrement(
            KeyspaceContext scope,
            byte[] key,
            byte[] field,
            long delta,
            StartRange allowed,
            Lifetime lifetime,
            boolean removeAtZero) {
        this.scope = scope;
        this.lifetime = lifetime;
        this.limit = new FieldLimit(scope.rules(), key, field);
        this.addition = new Addition(scope.rules(), key, field, delta, allowed);
        this.removedFrom = removeAtZero && delta != Long.MIN_VALUE ? Utf8.encode(-delta) : NEVER;
    }

    public KeyspaceContext scope() {
        return scope;
    }

    public byte[] key() {
        return addition.key();
    }

    public Addition addition() {
        return addition;
    }

    /** One round trip, and one more for each limit that stops it: on the name, on the fields, and on the digits. */
    public Increment send(HashStore store) {
        return scope.observer().observe("increment", () -> sendUntilFinal(store), Outcome::of);
    }

    private Increment sendUntilFinal(HashStore store) {
        ScriptResult result;
        do {
            result = ScriptResult.of(store.run(addTo(INCREMENT.call(key()))));
        } while (needsRetry(result));
        return addition.interpret(result);
    }

    /** Adds the arguments of the next attempt, as {@code counter-increment.lua} reads them. */
    public ScriptCall addTo(ScriptCall call) {
        return lifetime.addTo(call.with(limit.maxFields()))
                .with(addition.arguments())
                .with(removedFrom);
    }

    public boolean needsRetry(ScriptResult result) {
        Addition wider = addition.retryAfter(result);
        if (wider != null) {
            addition = wider;
            return true;
        }
        return limit.needsRetry(result);
    }
}
