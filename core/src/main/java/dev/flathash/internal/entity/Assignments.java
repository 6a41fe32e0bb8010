package dev.flathash.internal.entity;

import dev.flathash.Update;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.text.ValueClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.data.core.PropertyReference;

/** Collects an {@link Update}. */
final class Assignments<T> implements Update<T> {

    private final EntityModel<T> model;
    private final List<MappedProperty> properties = new ArrayList<>();
    private final List<@Nullable Object> values = new ArrayList<>();

    private @Nullable MappedProperty awaitingValue;

    private Assignments(EntityModel<T> model) {
        this.model = model;
    }

    static <T> Assignments<T> of(EntityModel<T> model, Consumer<Update<T>> changes) {
        Assignments<T> assignments = new Assignments<>(model);
        changes.accept(assignments);
        assignments.checkComplete();
        return assignments;
    }

    /** Finds a property that an application may write by itself. */
    static MappedProperty writable(EntityModel<?> model, PropertyReference<?, ?> reference) {
        MappedProperty property = model.lookup().find(reference);
        if (property.equals(model.id()) || property.equals(model.version())) {
            throw new IllegalArgumentException(
                    model.describe(property) + " is an id or version, and cannot be changed");
        }
        return property;
    }

    @Override
    public <V> Assignment<T, V> set(PropertyReference<T, V> reference) {
        checkComplete();
        MappedProperty property = writable(model, reference);
        awaitingValue = property;
        return value -> {
            awaitingValue = null;
            return assign(property, ValueClasses.unwrap(value));
        };
    }

    @Override
    public Update<T> unset(PropertyReference<T, ?> reference) {
        return assign(writable(model, reference), null);
    }

    boolean includes(MappedProperty property) {
        return properties.contains(property);
    }

    void addTo(ChangeBuilder change, Lifetimes lifetimes) {
        for (int i = 0; i < properties.size(); i++) {
            MappedProperty property = properties.get(i);
            Object value = values.get(i) != null ? values.get(i) : property.unsetValue();
            lifetimes.assign(property, value, change);
        }
    }

    private Update<T> assign(MappedProperty property, @Nullable Object value) {
        if (value == null && model.instances().needsValue(property)) {
            throw new IllegalArgumentException(
                    model.describe(property) + " is not nullable and has no default, so it cannot be unset");
        }
        int earlier = properties.indexOf(property);
        if (earlier >= 0) {
            values.set(earlier, value);
        } else {
            properties.add(property);
            values.add(value);
        }
        return this;
    }

    private void checkComplete() {
        if (awaitingValue != null) {
            throw new IllegalArgumentException(
                    "set(%s) has no value. Follow it with to(value) or, in Kotlin, toValue(value)."
                            .formatted(model.describe(awaitingValue)));
        }
    }
}
