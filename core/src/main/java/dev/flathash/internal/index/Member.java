package dev.flathash.internal.index;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A member of an index: the byte 1, the key of a value, the key of an id, a {@link Stamp}, and the id key's length. */
public record Member(Index index, byte[] bytes) {

    /** What every member starts with. The markers of a shard start with a zero. */
    static final byte[] START = {1};

    private static final int TAIL = Stamp.LENGTH + Short.BYTES;

    static Member of(Index index, byte[] valueKey, Address address, byte[] stamp) {
        byte[] idKey = index.ids().keyOf(address);
        byte[] length =
                ByteBuffer.allocate(Short.BYTES).putShort((short) idKey.length).array();
        return new Member(index, Utf8.join(START, valueKey, idKey, stamp, length));
    }

    /** The value and the id, by which members are ordered. One entity may have several members in one position. */
    public byte[] position() {
        return Arrays.copyOfRange(bytes, START.length, bytes.length - TAIL);
    }

    /** The entity, or null if no entity of this type could have such an id. */
    public @Nullable Address address() {
        return index.ids().addressOf(idKey());
    }

    byte[] valueKey() {
        return Arrays.copyOfRange(bytes, START.length, idStart());
    }

    byte[] idKey() {
        return idKeyOf(bytes);
    }

    static byte[] idKeyOf(byte[] bytes) {
        return Arrays.copyOfRange(bytes, idStartOf(bytes), bytes.length - TAIL);
    }

    byte[] stamp() {
        return stampOf(bytes);
    }

    static byte[] stampOf(byte[] bytes) {
        return Arrays.copyOfRange(bytes, bytes.length - TAIL, bytes.length - Short.BYTES);
    }

    /** The key of the sorted set that it belongs in. */
    byte[] shard() {
        return index.shardOf(index.spreadsById() ? idKey() : valueKey());
    }

    int idStart() {
        return idStartOf(bytes);
    }

    private static int idStartOf(byte[] bytes) {
        return bytes.length - TAIL - ByteBuffer.wrap(bytes).getShort(bytes.length - Short.BYTES);
    }
}
