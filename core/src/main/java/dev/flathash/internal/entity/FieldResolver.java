package dev.flathash.internal.entity;

import dev.flathash.internal.mapping.EntityModel;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.ScriptCall;
import org.jspecify.annotations.Nullable;

/**
 * Finds properties that are not stored where their class writes them. Every command that names a property's field, or
 * deletes or renews an entity, passes through it. So all other code knows one field for each property.
 */
public interface FieldResolver {

    /**
     * Returns a call whose script sees its entities as their classes write them.
     *
     * @param markers the properties whose former long values the script must see. It may not see those of others.
     */
    ScriptCall resolve(ScriptCall call, Markers markers);

    /** Returns the call that removes the markers and strings which the fields of a hash have replaced. */
    ScriptCall removeReplaced(byte[] key);

    /** Returns the fields for an {@code HMGET} of a whole entity: the given ones, and perhaps more after them. */
    byte[][] fieldsToRead(EntityModel<?> model, byte[][] fields);

    /** Puts each value of that read in its property's place. Returns null if only a script can read the entity. */
    @Nullable
    Reply resolve(EntityModel<?> model, byte[][] fields, Reply reply);
}
