package dev.flathash.internal.query;

import dev.flathash.internal.entity.Address;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;

/** Keeps the matches with the lowest sort keys, so that a query holds no more than it returns. */
final class FirstMatches<V> {

    private final long limit;
    private final Set<ByteBuffer> ids;
    private final NavigableMap<byte[], Kept<V>> kept = new TreeMap<>(Arrays::compareUnsigned);

    /** {@code ids} are those of the entities that the query holds already. The ids that are kept here are added. */
    FirstMatches(long limit, Set<ByteBuffer> ids) {
        this.limit = limit;
        this.ids = ids;
    }

    /** An entity that has changed and comes again keeps its first place, as others may have been dropped for it. */
    void offer(byte[] sortKey, Address address, V value) {
        ByteBuffer id = ByteBuffer.wrap(address.encodedId());
        if (ids.add(id)) {
            kept.put(sortKey, new Kept<>(id, value));
            if (kept.size() > limit) {
                ids.remove(kept.remove(kept.lastKey()).id());
            }
        }
    }

    /** How many more it takes before it drops one. */
    long room() {
        return limit - kept.size();
    }

    List<V> inOrder() {
        return kept.values().stream().map(Kept::value).toList();
    }

    private record Kept<V>(ByteBuffer id, V value) {}
}
