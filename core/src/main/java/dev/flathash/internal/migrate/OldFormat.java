package dev.flathash.internal.migrate;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.migrate.StringCommands.StoredString;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataRetrievalFailureException;

/** How the old strings of an entity hold its values. */
interface OldFormat {

    /** What stands for {@code <field>} in each of an entity's keys. Most formats have one key, which names none. */
    default List<byte[]> fields() {
        return List.of(new byte[0]);
    }

    /**
     * Reads the strings, of which at least one exists.
     *
     * @throws DataRetrievalFailureException if they hold no entity
     */
    Content read(Address address, List<StoredString> strings);

    /** Returns what each string must hold to have these values, or null for none. What is right already is kept. */
    List<byte @Nullable []> write(Address address, List<StoredString> strings, @Nullable Object[] values);

    /**
     * An entity's values.
     *
     * @param surplus what else the strings hold that the hash does not, so that they must not be deleted
     */
    record Content(@Nullable Object[] values, @Nullable String surplus) {}
}
