package dev.flathash.internal.entity;

import dev.flathash.Expiry;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.context.KeyspaceContext;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.mapping.EntitySchema;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.Lifetime;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** One entity type in its keyspace: what every class that maps, reads or writes it needs to know. */
public record EntityType<T>(
        EntityModel<T> model,
        KeyspaceContext scope,
        Addresses addresses,
        Lifetime lifetime,
        Lifetimes lifetimes,
        Versions<T> versions,
        Auditing<T> auditing,
        FieldResolver fields) {

    /** Registers the type's keyspace. */
    public static <T> EntityType<T> register(EntityModel<T> model, FieldResolver fields, HashContext context) {
        Keyspace.Content content = new Keyspace.Content(
                "entity " + model.type().getName(),
                model.limits().maxFields(),
                model.limits().maxValueBytes(),
                model.ttl() != null && model.ownLifetime() == null,
                fieldNames(model.overflowing()),
                model.properties().stream()
                        .flatMap(property -> property.names().stream())
                        .map(Utf8::decode)
                        .collect(Collectors.toUnmodifiableSet()),
                new EntitySchema(model));
        KeyspaceContext scope = context.claim(model.keyspace(), content, model.limits(), model::mayOverflow);
        boolean renewed = model.expiry() != Expiry.FROM_CREATION;
        Lifetime lifetime = model.ttl() != null
                ? Lifetime.of(model.ttl(), renewed)
                : model.ownLifetime() != null ? new Lifetime(0, renewed) : Lifetime.NONE;
        return new EntityType<>(
                model,
                scope,
                new Addresses(model, scope.keyspace(), context.store()),
                lifetime,
                new Lifetimes(model.ownLifetime(), lifetime),
                new Versions<>(model),
                new Auditing<>(model, context.clock()),
                fields);
    }

    /**
     * The properties whose lost overflow string makes an entity absent. Eviction takes keys with a lifetime one by one,
     * and a type that declares one is prepared to find its entities gone.
     */
    public List<MappedProperty> evictable() {
        return lifetime.isDeclared() || model.ownLifetime() != null ? model.overflowing() : List.of();
    }

    /** Starts a change that may create the entity. */
    public ChangeBuilder upsert(Address address, Change.Intent intent) {
        return new ChangeBuilder(this, address, intent, lifetime);
    }

    /** Starts a change that is refused if the entity is absent. */
    ChangeBuilder update(Address address) {
        ChangeBuilder change = new ChangeBuilder(this, address, Change.Intent.UPDATE, lifetime);
        lifetimes.renew(change);
        return change;
    }

    /** Maps a {@link #maintenance} of hidden fields alone. */
    public Change maintain(Address address, List<Edit.HiddenField> fields) {
        ChangeBuilder change = maintenance(address);
        fields.forEach(change::add);
        return change.build();
    }

    /** Starts a change that creates no hash, and leaves the version, the dates and the lifetime alone. */
    public ChangeBuilder maintenance(Address address) {
        ChangeBuilder change = new ChangeBuilder(this, address, Change.Intent.UPDATE, Lifetime.NONE);
        change.allowFieldsUpToCeiling();
        return change;
    }

    /** Starts a delete, to which conditions may be added. */
    public ChangeBuilder deletion(Address address) {
        ChangeBuilder change = new ChangeBuilder(this, address, Change.Intent.DELETE, Lifetime.NONE);
        change.step(Step.DELETE);
        return change;
    }

    /** Maps a delete, which tells whether the entity existed. */
    public Write<Boolean> delete(Address address) {
        return new Write<>(
                deletion(address).build(),
                result -> result.requireOk(address.key()).detail(0).number() > 0);
    }

    private static Set<String> fieldNames(List<MappedProperty> properties) {
        return properties.stream()
                .map(property -> Utf8.decode(property.field()))
                .collect(Collectors.toUnmodifiableSet());
    }
}
