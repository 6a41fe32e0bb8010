package dev.flathash.internal.keys;

import org.jspecify.annotations.Nullable;

/** Tells the report how an entity's class reads the fields that are stored. */
public interface Schema {

    Class<?> type();

    Role roleOf(byte[] field);

    /** Tells whether the class can read a value. That is true for any field that it ignores. */
    boolean canRead(byte[] field, byte[] value);

    /** Returns what the lean layout stores in place of a value that the class can read, or null for nothing. */
    byte @Nullable [] inLeanLayout(byte[] field, byte[] value);

    /** What a field is to the class. */
    enum Role {
        /** A property's field, or the marker of its long value. */
        PROPERTY,

        /** The same, under an alias. */
        ALIAS,

        /** One of FlatHash's own, such as an index's stamp. */
        HIDDEN,

        UNKNOWN
    }
}
