package dev.flathash.internal.cache;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityReader;
import dev.flathash.internal.entity.EntityReads;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.Selection;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.mapping.Namings;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.text.Utf8;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.springframework.dao.DataRetrievalFailureException;

/** Reads cached rows. One that another version of its class has left incomplete or unreadable is absent. */
final class RowReader<T> {

    private final MappedProperty id;
    private final EntityReads<T> reads;
    private final EntityReader<T> reader;

    RowReader(EntityType<T> type, EntityReads<T> reads, HashContext context) {
        this.id = type.model().id();
        this.reads = reads;
        this.reader = new EntityReader<>(type, context, Caches.NULL_MARKER);
    }

    /** The value of {@link Caches#NULL_MARKER}. It is a sum, so that it depends on no order and stays short. */
    static byte[] marker(List<MappedProperty> nulls, Function<MappedProperty, byte[]> naming) {
        long sum = 0;
        for (MappedProperty property : nulls) {
            CRC32 name = new CRC32();
            name.update(naming.apply(property));
            sum += name.getValue();
        }
        return Utf8.encode(sum);
    }

    /** Reads in order, through the type's near cache if it has one. */
    List<Optional<T>> read(List<Address> addresses) {
        return reads.readNear(addresses, this::row).orElseGet(() -> reader.readEach(addresses, this::row));
    }

    private Optional<T> row(Reply reply, Selection whole, Supplier<T> decode) {
        List<MappedProperty> missing = whole.missingFrom(reply).stream()
                .filter(property -> !property.equals(id))
                .toList();
        if (!missing.isEmpty()
                && Namings.of(missing)
                        .noneMatch(naming -> Arrays.equals(marker(missing, naming), whole.lastHidden(reply)))) {
            return Optional.empty();
        }
        try {
            return Optional.of(decode.get());
        } catch (DataRetrievalFailureException unreadable) {
            return Optional.empty();
        }
    }
}
