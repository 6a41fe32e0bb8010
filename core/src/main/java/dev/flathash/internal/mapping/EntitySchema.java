package dev.flathash.internal.mapping;

import dev.flathash.HashEntity;
import dev.flathash.internal.keys.Schema;
import dev.flathash.internal.text.FieldCodecs;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Looks up stored fields in an entity's model. */
public final class EntitySchema implements Schema {

    private final Class<?> type;
    private final MappedProperty id;
    private final Map<ByteBuffer, MappedProperty> properties = new HashMap<>();
    private final Map<ByteBuffer, Role> roles = new HashMap<>();

    public EntitySchema(EntityModel<?> model) {
        this.type = model.type();
        this.id = model.id();
        model.properties().forEach(property -> add(property, property.field(), Role.PROPERTY));
        model.properties().forEach(property -> property.aliases().forEach(alias -> add(property, alias, Role.ALIAS)));
    }

    /** Names the field that marks a value as overflowed. */
    public static byte[] markerOf(byte[] field) {
        return Utf8.join(field, Utf8.encode("@"));
    }

    private void add(MappedProperty property, byte[] field, Role role) {
        properties.put(ByteBuffer.wrap(field), property);
        roles.put(ByteBuffer.wrap(field), role);
        roles.putIfAbsent(ByteBuffer.wrap(markerOf(field)), role);
    }

    /** Returns the property that is read from a field, if any. */
    public @Nullable MappedProperty propertyOf(byte[] field) {
        return properties.get(ByteBuffer.wrap(field));
    }

    @Override
    public Class<?> type() {
        return type;
    }

    @Override
    public Role roleOf(byte[] field) {
        return roles.getOrDefault(
                ByteBuffer.wrap(field), field.length > 0 && field[0] == '@' ? Role.HIDDEN : Role.UNKNOWN);
    }

    @Override
    public boolean canRead(byte[] field, byte[] value) {
        MappedProperty property = propertyOf(field);
        return property == null || property.fieldCodec().canDecode(value);
    }

    @Override
    public byte @Nullable [] inLeanLayout(byte[] field, byte[] value) {
        MappedProperty property = propertyOf(field);
        if (id.equals(property)) {
            return null;
        }
        return property == null || property.codec().custom() || value.length == 0
                ? value
                : FieldCodecs.of(property.codec(), HashEntity.Layout.LEAN)
                        .encode(property.fieldCodec().reader().apply(value));
    }
}
