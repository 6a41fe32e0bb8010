package dev.flathash.internal.migrate;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.json.JsonCodec;
import dev.flathash.internal.migrate.StringCommands.StoredString;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One JSON document for each entity. */
record DocumentFormat(JsonCodec<?> codec, DropList drop) implements OldFormat {

    @Override
    public Content read(Address address, List<StoredString> strings) {
        StoredString string = strings.get(0);
        JsonCodec.Decoded decoded = codec.read(string.key(), requireNonNull(string.value()), address.id());
        return new Content(decoded.values(), drop.objection(decoded.lost()));
    }

    @Override
    public List<byte @Nullable []> write(Address address, List<StoredString> strings, @Nullable Object[] values) {
        StoredString string = strings.get(0);
        return List.of(codec.write(string.key(), string.value(), address.id(), values));
    }
}
