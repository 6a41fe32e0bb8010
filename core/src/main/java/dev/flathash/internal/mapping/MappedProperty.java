package dev.flathash.internal.mapping;

import dev.flathash.Bounds;
import dev.flathash.internal.rules.RuleSettings;
import dev.flathash.internal.text.Codec;
import dev.flathash.internal.text.Redactor;
import java.time.ZonedDateTime;
import java.time.temporal.Temporal;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * A property, and the field that holds it.
 *
 * @param index its place in {@link EntityModel#properties()}, and in every array of an entity's values
 * @param type as declared, so it may be primitive
 * @param aliases the other names that its field may have
 * @param codec reads and writes exactly its type
 * @param fieldCodec writes the class's layout, and also reads what a related type has written
 * @param spill where a long value goes if it is {@code @Overflow}
 * @param singleUse whether {@code save} writes it only when it creates the entity
 * @param lifetime its own lifetime in milliseconds if it is {@code @ExpiresAfter}
 * @param declaredDefault what a missing field reads as, if not as null or zero
 */
public record MappedProperty(
        int index,
        String name,
        Class<?> type,
        byte[] field,
        List<byte[]> aliases,
        Codec codec,
        Codec fieldCodec,
        @Nullable Spill spill,
        boolean singleUse,
        byte @Nullable [] lifetime,
        @Nullable DeclaredDefault declaredDefault,
        Redactor redactor) {

    private static final Map<Class<?>, Bounds> INTEGER_RANGES = Map.of(
            Long.class, Bounds.none(),
            Integer.class, Bounds.between(Integer.MIN_VALUE, Integer.MAX_VALUE),
            Short.class, Bounds.between(Short.MIN_VALUE, Short.MAX_VALUE),
            Byte.class, Bounds.between(Byte.MIN_VALUE, Byte.MAX_VALUE));

    /** Returns the range of a boxed type, or null if it is no integer of at most 64 bits. */
    public static @Nullable Bounds rangeOf(Class<?> type) {
        return INTEGER_RANGES.get(type);
    }

    MappedProperty with(DeclaredDefault declared) {
        return new MappedProperty(
                index, name, type, field, aliases, codec, fieldCodec, spill, singleUse, lifetime, declared, redactor);
    }

    /** The same property, for text outside its hash. No layout applies there. */
    public MappedProperty strict() {
        return new MappedProperty(
                index, name, type, field, aliases, codec, codec, spill, singleUse, lifetime, declaredDefault, redactor);
    }

    /** The name of its field, and then the aliases. */
    public List<byte[]> names() {
        return Stream.concat(Stream.of(field), aliases.stream()).toList();
    }

    /** Tells whether a value can exceed the limit. If so, another version of the class may have it overflow. */
    public boolean mayBeLong(int maxValueBytes) {
        Class<?> boxed = codec.type();
        boolean fitsDefaultLimit = boxed.isEnum()
                || boxed == UUID.class
                || Date.class.isAssignableFrom(boxed)
                || (Temporal.class.isAssignableFrom(boxed) && boxed != ZonedDateTime.class);
        return spill != null
                || codec.custom()
                || !(ClassUtils.isPrimitiveWrapper(boxed)
                        || (fitsDefaultLimit && maxValueBytes >= RuleSettings.DEFAULTS.maxValueBytes()));
    }

    /** Encodes a value, or returns null for null. */
    public byte @Nullable [] encode(@Nullable Object value) {
        try {
            return value == null ? null : fieldCodec.encode(value);
        } catch (IllegalArgumentException | ClassCastException ex) {
            throw new IllegalArgumentException(
                    "Property '%s' cannot be stored: %s".formatted(name, ex.getMessage()), ex);
        }
    }

    /** Reads a stored value, and returns null for a missing one. */
    public @Nullable Object read(byte @Nullable [] stored, byte[] key) {
        return fieldCodec.decode(stored, key, field, redactor);
    }

    /** Reads a stored value. A missing one is the declared default, which is null if computed, or else null or zero. */
    public @Nullable Object decode(byte @Nullable [] stored, byte[] key) {
        Object value = read(stored, key);
        if (value != null) {
            return value;
        }
        return declaredDefault != null ? declaredDefault.value() : Instances.defaultOf(type);
    }

    /** What {@code unset} stores: nothing, or zero for a primitive that would otherwise read as its default. */
    public @Nullable Object unsetValue() {
        return declaredDefault != null ? Instances.defaultOf(type) : null;
    }

    /** Properties are compared only within one entity, and often. */
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MappedProperty that && index == that.index;
    }

    @Override
    public int hashCode() {
        return index;
    }

    /**
     * The parts of an {@code @Overflow} property.
     *
     * @param number the place of its string's key among the entity's keys, where the hash is 0
     * @param marker the field that says that the string counts
     */
    public record Spill(int number, byte[] marker) {}
}
