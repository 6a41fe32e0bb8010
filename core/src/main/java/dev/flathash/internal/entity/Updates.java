package dev.flathash.internal.entity;

import dev.flathash.Update;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.text.ValueClasses;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.data.core.PropertyReference;
import org.springframework.util.Assert;

/** Maps writes of some properties of an entity that exists. */
public final class Updates<T> {

    private final EntityType<T> type;
    private final EntityModel<T> model;
    private final Versions<T> versions;
    private final Lifetimes lifetimes;
    private final Auditing<T> auditing;

    public Updates(EntityType<T> type) {
        this.type = type;
        this.model = type.model();
        this.versions = type.versions();
        this.lifetimes = type.lifetimes();
        this.auditing = type.auditing();
    }

    public Write<Boolean> update(Address address, Consumer<Update<T>> changes) {
        ChangeBuilder change = type.update(address);
        Assignments.of(model, changes).addTo(change, lifetimes);
        versions.raise(change);
        return write(change);
    }

    Write<Boolean> setIfAbsent(Address address, PropertyReference<T, ?> reference, Object value) {
        Assert.notNull(value, "The value must not be null");
        MappedProperty property = safeFromStaleSaves(reference);
        ChangeBuilder change = type.update(address);
        change.expectNull(property);
        lifetimes.assign(property, ValueClasses.unwrap(value), change);
        versions.raise(change);
        return write(change);
    }

    Write<Boolean> consume(Address address, PropertyReference<T, ?> reference, Object expected) {
        Assert.notNull(expected, "The expected value must not be null");
        MappedProperty property = safeFromStaleSaves(reference);
        ChangeBuilder change = type.update(address);
        // The value may be stored in the other layout, so more than its bytes is compared.
        SingleUseValues.Given given =
                new SingleUseValues.Given(property, property.encode(ValueClasses.unwrap(expected)));
        change.add(new SingleUseValues(address.key(), List.of(given), List.of()));
        lifetimes.assign(property, null, change);
        versions.raise(change);
        return write(change);
    }

    /** Applies a function to an entity, and maps what it changed into a write that needs the entity to be as seen. */
    Modification<T> modify(Address address, EntityReader.Seen<T> seen, UnaryOperator<T> function) {
        // Encoded before the function runs, which may change the entity, or a Date in it, in place.
        @Nullable Object[] before = model.instances().valuesOf(seen.entity());
        List<Optional<byte[]>> encodedBefore = model.properties().stream()
                .map(property -> Optional.ofNullable(property.encode(before[property.index()])))
                .toList();
        T result = function.apply(seen.entity());
        @Nullable Object[] after = model.instances().valuesOf(result);

        ChangeBuilder change = type.update(address);
        boolean changed = false;
        for (MappedProperty property : model.properties()) {
            byte[] value = property.encode(after[property.index()]);
            if (!versions.is(property)
                    && !Arrays.equals(value, encodedBefore.get(property.index()).orElse(null))) {
                Assert.isTrue(
                        !property.equals(model.id()),
                        () -> model.describe(property) + " is the id, and cannot be changed");
                lifetimes.assign(property, after[property.index()], change);
                changed = true;
            }
        }
        if (!changed) {
            return new Modification<>(null, () -> versions.applyTo(result, before));
        }
        seen.selection().expect(seen.reply(), change);
        versions.carryOver(before, after);
        versions.advance(after, change);
        lifetimes.modify(result, after, change);
        auditing.modify(after, change);
        return new Modification<>(write(change), () -> auditing.applyTo(versions.applyTo(result, after), after));
    }

    /** The write tells false if the entity is absent, or not as the change expects. */
    private Write<Boolean> write(ChangeBuilder change) {
        Address address = change.address();
        auditing.touch(change, null);

        return new Write<>(
                change.build(),
                result -> !result.is(Tag.CONFLICT)
                        && !result.is(Tag.DIFFERS)
                        && result.isOkUnless(address.key(), Tag.ABSENT));
    }

    private MappedProperty safeFromStaleSaves(PropertyReference<T, ?> reference) {
        MappedProperty property = Assignments.writable(model, reference);
        Assert.isTrue(
                property.singleUse() || model.version() != null,
                () -> ("A stale save could overwrite %s. Mark it @SingleUse or @ExpiresAfter, or give the"
                                + " entity a @Version.")
                        .formatted(model.describe(property)));
        Assert.isTrue(
                !property.type().isPrimitive() && !model.instances().needsValue(property) && property.spill() == null,
                () -> "%s cannot be claimed or consumed: it must be able to be null, and must not be @Overflow."
                        .formatted(model.describe(property)));
        return property;
    }

    /**
     * One attempt of {@code modify}.
     *
     * @param write null if the function changed nothing
     * @param entity makes the result, once the write has passed
     */
    record Modification<T>(@Nullable Write<Boolean> write, Supplier<T> entity) {}
}
