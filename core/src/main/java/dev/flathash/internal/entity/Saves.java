package dev.flathash.internal.entity;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.OptimisticLockingFailureException;

/** Maps writes of whole entities. The given entity gets its generated id and new version only once it is written. */
public final class Saves<T> {

    private final EntityType<T> type;
    private final EntityModel<T> model;
    private final Versions<T> versions;
    private final Lifetimes lifetimes;
    private final Auditing<T> auditing;
    private final List<MappedProperty> evictable;
    private final List<MappedProperty> singleUseProperties;

    public Saves(EntityType<T> type) {
        this.type = type;
        this.model = type.model();
        this.versions = type.versions();
        this.lifetimes = type.lifetimes();
        this.auditing = type.auditing();
        this.evictable = type.evictable();
        this.singleUseProperties =
                model.properties().stream().filter(MappedProperty::singleUse).toList();
    }

    public Write<T> save(T entity) {
        Write<Optional<T>> write = map(entity, false);
        return new Write<>(write.change(), result -> write.interpret(result).orElseThrow(), write.hasRandomId());
    }

    public Write<Optional<T>> insert(T entity) {
        return map(entity, true);
    }

    private Write<Optional<T>> map(T given, boolean onlyIfNew) {
        T entity = model.instances().target(given);
        @Nullable Object[] values = model.instances().valuesOf(entity);
        Object id = values[model.id().index()];
        Address address =
                id == null ? type.addresses().generate() : type.addresses().of(id);
        values[model.id().index()] = address.id();

        boolean likelyNew = onlyIfNew || id == null || (model.version() != null && versions.isNew(values));
        ChangeBuilder change = type.upsert(address, likelyNew ? Change.Intent.CREATE : Change.Intent.SAVE);
        boolean randomId = id == null && type.addresses().generatesNumbers();
        if (randomId) {
            change.step(Step.NEW);
        }
        expectStored(values, onlyIfNew, change);
        MappedProperty created = auditing.save(values, change);
        MappedProperty creator = auditing.saveAuditors(values, change);
        for (MappedProperty property : model.properties()) {
            if (!property.equals(created) && !property.equals(creator) && !property.singleUse()) {
                put(property, values, change);
            }
        }
        SingleUseValues singleUse = putSingleUse(values, creator, change);
        lifetimes.save(entity, values, change);

        Function<ScriptResult, Optional<T>> interpreter = result -> {
            if (randomId && result.is(Tag.EXISTS)) {
                throw new DuplicateKeyException(
                        "The id that was generated for key %s is taken. Set the id, or give it a wider type."
                                .formatted(address.quoted()));
            }
            if (!isWritten(result, address)) {
                return Optional.empty();
            }
            T saved = id == null
                    ? model.instances().with(entity, values, model.id().index())
                    : entity;
            if (created != null) {
                values[created.index()] = created.decode(result.details().bytesAt(0), address.key());
                saved = model.instances().with(saved, values, created.index());
            }
            if (singleUse != null) {
                saved = singleUse.applyTo(saved, values, result, model);
            }
            return Optional.of(auditing.applyTo(versions.applyTo(saved, values), values));
        };
        return new Write<>(change.build(), interpreter, randomId);
    }

    private void expectStored(@Nullable Object[] values, boolean onlyIfNew, ChangeBuilder change) {
        if (onlyIfNew || versions.isNew(values)) {
            for (MappedProperty property : evictable) {
                change.step(
                        Step.EVICTED,
                        Utf8.encode(requireNonNull(property.spill()).number()),
                        property.field());
            }
        }
        if (onlyIfNew) {
            change.step(Step.NEW);
        } else {
            versions.expect(values, change);
        }
    }

    private void put(MappedProperty property, @Nullable Object[] values, ChangeBuilder change) {
        Object value = values[property.index()];
        if (versions.is(property)) {
            versions.advance(values, change);
        } else if (property.equals(model.id())) {
            change.putId();
        } else {
            change.put(property, property.encode(lifetimes.toStore(property, value)));
        }
    }

    /** Returns null if there is no single-use property. A {@code @CreatedBy} that the save lacks is treated as one. */
    private @Nullable SingleUseValues putSingleUse(
            @Nullable Object[] values, @Nullable MappedProperty creator, ChangeBuilder change) {
        if (singleUseProperties.isEmpty() && creator == null) {
            return null;
        }
        List<SingleUseValues.Given> given = new ArrayList<>();
        List<MappedProperty> kept = new ArrayList<>(creator == null ? List.of() : List.of(creator));
        for (MappedProperty property : singleUseProperties) {
            byte[] value = property.encode(values[property.index()]);
            if (value == null) {
                kept.add(property);
            } else {
                given.add(new SingleUseValues.Given(property, value));
                change.putInitial(property, value);
            }
        }
        SingleUseValues singleUse = new SingleUseValues(change.address().key(), given, kept);
        change.add(singleUse);
        return singleUse;
    }

    /** Returns false if the entity had to be new, and was not. */
    private boolean isWritten(ScriptResult result, Address address) {
        if (result.is(Tag.CONFLICT)) {
            throw new OptimisticLockingFailureException(
                    ("%s at key %s was changed or deleted since this copy was read: field %s holds another version."
                                    + " Read it again, or use modify.")
                            .formatted(
                                    model.type().getSimpleName(),
                                    address.quoted(),
                                    Utf8.quote(result.detail(0).bytes())));
        }
        if (result.is(Tag.DIFFERS)) {
            throw SingleUseValues.refusal(address.key(), result);
        }
        return result.isOkUnless(address.key(), Tag.EXISTS);
    }
}
