package dev.flathash.internal.entity;

import dev.flathash.Bounds;
import dev.flathash.DoubleIncrement;
import dev.flathash.Increment;
import dev.flathash.Update;
import dev.flathash.internal.mapping.DeclaredDefault;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.rules.Addition;
import dev.flathash.internal.rules.DoubleAddition;
import dev.flathash.internal.rules.NumberAddition;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.StartRange;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.text.Utf8;
import java.math.BigDecimal;
import java.util.function.Consumer;
import java.util.function.Function;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.data.core.PropertyReference;
import org.springframework.util.Assert;

/** Maps additions to the numeric properties of an entity that exists. */
public final class Increments<T> {

    private static final byte[] NO_NUMBER = {'?'};

    private final EntityType<T> type;
    private final EntityModel<T> model;

    public Increments(EntityType<T> type) {
        this.type = type;
        this.model = type.model();
    }

    public Write<Increment> increment(
            Address address,
            PropertyReference<T, ?> reference,
            long delta,
            Bounds bounds,
            Consumer<Update<T>> ifApplied) {
        Assert.notNull(bounds, "Bounds must not be null");
        MappedProperty property = plainNumber(reference);
        Bounds range = MappedProperty.rangeOf(property.codec().type());
        if (range == null) {
            throw notAnInteger(property);
        }
        Assignments<T> others = Assignments.of(model, ifApplied);
        if (others.includes(property)) {
            throw new IllegalArgumentException(model.describe(property) + " cannot be both incremented and set");
        }
        StartRange allowed = StartRange.of(delta, bounds).and(StartRange.of(delta, range));
        Addition addition = new Addition(type.scope().rules(), address.key(), property.field(), delta, allowed);

        ChangeBuilder change = change(address, property);
        others.addTo(change, type.lifetimes());
        return write(change, property, addition, addition::interpret);
    }

    Write<DoubleIncrement> incrementDouble(Address address, PropertyReference<T, Double> reference, double delta) {
        Assert.isTrue(Double.isFinite(delta), "A delta must be finite");
        MappedProperty property = plainNumber(reference);
        Assert.isTrue(property.codec().type() == Double.class, () -> model.describe(property) + " is no double");
        DoubleAddition addition = new DoubleAddition(type.scope().rules(), address.key(), property.field(), delta);

        ChangeBuilder change = change(address, property);
        return write(change, property, addition, addition::interpret);
    }

    /** A missing field starts from its declared default. If that default is no constant, the write is refused. */
    private <R> Write<R> write(
            ChangeBuilder change,
            MappedProperty property,
            NumberAddition addition,
            Function<ScriptResult, R> interpreter) {
        type.auditing().touch(change, property);
        DeclaredDefault declared = property.declaredDefault();
        if (declared == null) {
            change.add(new Edit.Add(property, addition, null));
            return new Write<>(change.build(), interpreter);
        }
        byte[] key = change.address().key();
        byte[] start = property.encode(property.decode(null, key));
        change.add(new Edit.Add(property, addition, start != null ? start : NO_NUMBER));
        return new Write<>(change.build(), result -> {
            if (start == null && result.is(Tag.NOT_A_NUMBER)) {
                throw new DataRetrievalFailureException(
                        ("Field %s of key %s holds no number to add to, and the default of %s is no constant. Set the"
                                        + " property first, or use modify.")
                                .formatted(
                                        Utf8.quote(property.field()),
                                        model.redactor().quote(key),
                                        model.describe(property)));
            }
            return interpreter.apply(result);
        });
    }

    private ChangeBuilder change(Address address, MappedProperty property) {
        ChangeBuilder change = type.update(address);
        if (property.lifetime() != null) {
            change.step(Step.LIVES, property.field(), property.lifetime());
        }
        type.versions().raise(change);
        return change;
    }

    private MappedProperty plainNumber(PropertyReference<T, ?> reference) {
        MappedProperty property = Assignments.writable(model, reference);
        if (property.spill() != null || property.codec().custom()) {
            throw new IllegalArgumentException(
                    model.describe(property) + " cannot be incremented, as it is @Overflow or has a converter");
        }
        Assert.isTrue(
                !type.lifetimes().isProperty(property),
                () -> model.describe(property) + " is a @TimeToLive, and cannot be incremented. Set it with update.");
        return property;
    }

    private IllegalArgumentException notAnInteger(MappedProperty property) {
        Class<?> boxed = property.codec().type();
        String advice = boxed == BigDecimal.class
                ? "To keep money exact, count minor units, such as cents, in a long."
                : boxed == Double.class ? "Use incrementDouble." : "Make it a long, or use modify.";
        return new IllegalArgumentException("%s is a %s, and increment is for long, int, short and byte. %s"
                .formatted(model.describe(property), boxed.getSimpleName(), advice));
    }
}
