package dev.flathash.internal.atomic;

import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.ScriptCall;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One step of an atomic write, over its attempts. It sends nothing. */
sealed interface AtomicStep permits EntityStep, CounterStep {

    KeyspaceContext scope();

    /** The hash, then its overflow keys. */
    byte[][] keys();

    /** What the step adds to an integer, if it is an increment. */
    @Nullable
    Addition addition();

    Target target();

    /** Adds what tells this step from another one to a receipt's digests. */
    void describe(Fingerprint fingerprint, ValueDigest values, Function<MappedProperty, byte[]> naming);

    /** Adds its kind and its arguments for the next attempt, as {@code atomic-write.lua} knows them. */
    void addTo(ScriptCall call);

    /** Throws for a refusal that is an error, as the step does alone. */
    void requireOk(ScriptResult result);

    /** Receives the step's result if this call applied the write, and not if a receipt replayed it. */
    default void applied(ScriptResult result) {}

    /** What a step writes to, in the order of how likely it is that the caller has made up the key. */
    enum Target {
        STORED_ENTITY,
        DEBITED_COUNTERS,
        ANY_COUNTERS,
        ANY_ENTITY,
        NEW_ENTITY
    }
}
