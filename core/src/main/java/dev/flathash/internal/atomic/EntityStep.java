package dev.flathash.internal.atomic;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.entity.Change;
import dev.flathash.internal.entity.Edit;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.Write;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.lang.annotation.Target;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A write of an entity. The operation is the name of the method that asked for it. */
record EntityStep(String operation, Participant<?> participant, Write<?> write, PendingChange pending)
        implements AtomicStep {

    private static final byte[] CHANGE = Utf8.encode("change");
    private static final byte[] INCREMENT = Utf8.encode("increment");

    EntityStep(String operation, Participant<?> participant, Write<?> write) {
        this(operation, participant, write, new PendingChange(write.change()));
    }

    Change change() {
        return write.change();
    }

    @Override
    public KeyspaceContext scope() {
        return participant.type().scope();
    }

    @Override
    public byte[][] keys() {
        return change().address().keys();
    }

    @Override
    public @Nullable Addition addition() {
        Edit.Add increment = change().increment();
        return increment != null && increment.addition() instanceof Addition addition ? addition : null;
    }

    @Override
    public Target target() {
        return switch (change().intent()) {
            case UPDATE, DELETE -> Target.STORED_ENTITY;
            // With a version, a save that is no creation is refused if the entity is absent.
            case SAVE -> participant.type().model().version() != null ? Target.STORED_ENTITY : Target.ANY_ENTITY;
            case CREATE, COPY -> Target.NEW_ENTITY;
        };
    }

    @Override
    public void describe(Fingerprint fingerprint, ValueDigest values, Function<MappedProperty, byte[]> naming) {
        fingerprint.add(Utf8.encode(operation)).add(change().address().key());
        Addition addition = addition();
        if (addition != null) {
            fingerprint
                    .add(naming.apply(requireNonNull(change().increment()).property()))
                    .add(Utf8.encode(addition.delta()));
        } else if (change().intent() == Change.Intent.UPDATE) {
            // Sorted, so that the order does not depend on the class.
            participant.setBy(change()).stream()
                    .map(naming)
                    .sorted(Arrays::compare)
                    .forEach(fingerprint::add);
        }
        participant.addValues(change(), values);
    }

    /** The properties whose fields {@link #describe} may name. */
    Stream<MappedProperty> described() {
        Edit.Add increment = change().increment();
        return increment != null
                ? Stream.of(increment.property())
                : change().intent() == Change.Intent.UPDATE ? participant.setBy(change()).stream() : Stream.empty();
    }

    @Override
    public void addTo(ScriptCall call) {
        pending.addAloneTo(
                call.with(pending.isSoleAddition() ? INCREMENT : CHANGE), change().intent() == Change.Intent.DELETE);
    }

    @Override
    public void requireOk(ScriptResult result) {
        write.interpret(result);
    }

    /** A saved entity that can be changed gets its new version and dates, as it does alone. */
    @Override
    public void applied(ScriptResult result) {
        if (change().intent() == Change.Intent.CREATE || change().intent() == Change.Intent.SAVE) {
            write.interpret(result);
        }
    }
}
