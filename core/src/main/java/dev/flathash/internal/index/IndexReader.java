package dev.flathash.internal.index;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.retry.Backoff;
import dev.flathash.internal.retry.RetryPolicy;
import dev.flathash.internal.retry.Ticker;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.TransientDataAccessResourceException;

/** What a query asks of the indexes of one entity type. */
public final class IndexReader {

    private static final Script VALUES = Bundle.script("index-values");
    private static final int KEYS_PER_CALL = 250;
    private static final Duration BUILD_TIMEOUT = Duration.ofSeconds(5);
    private static final RetryPolicy POLLING = new RetryPolicy(Duration.ofMillis(1), Duration.ofMillis(100));

    private final EntityIndexes indexes;
    private final HashStore hashes;
    private final IndexStore store;
    private final Ticker ticker;

    public IndexReader(EntityIndexes indexes, HashContext context) {
        this.indexes = indexes;
        this.hashes = context.store();
        this.store = new IndexStore(hashes);
        this.ticker = context.ticker();
    }

    /**
     * Reads about {@code count} members from the start of some ranges. It waits briefly for an index that is not ready.
     *
     * @param ranges in the direction of reading. Each must be that of a value, or in an ordered index lie in one group.
     */
    public MemberPage members(Index index, List<KeyRange> ranges, boolean descending, int count) {
        // An index hands out the same array for a shard each time.
        IdentityHashMap<byte[], List<KeyRange>> byShard = new IdentityHashMap<>();
        for (KeyRange range : ranges) {
            for (byte[] shard : index.spreadsById() ? index.shards() : List.of(index.shardOf(range.firstKey()))) {
                byShard.computeIfAbsent(shard, first -> new ArrayList<>()).add(range);
            }
        }
        // Ids are spread at random, so a shard hardly ever has more than this of the first members.
        double share = index.spreadsById() ? (double) count / index.shards().size() : count;
        int each = (int) Math.min(count, share + 3 * Math.sqrt(share) + 4) + 1;
        Backoff backoff = POLLING.within(BUILD_TIMEOUT, ticker);
        do {
            Optional<MemberPage> page = store.ranges(index, byShard, descending, each);
            if (page.isPresent()) {
                return page.get();
            }
            indexes.ensureBuild(index).ifPresent(failure -> {
                throw failure;
            });
        } while (backoff.pause());
        throw new TransientDataAccessResourceException(
                "The query cannot be answered yet: %s. Try again.".formatted(EntityIndexes.beingBuilt(index)));
    }

    /**
     * Reads the indexed property alone. A value is null where only the whole entity can tell it, as when its field is
     * missing or has overflowed.
     */
    public List<@Nullable Object> values(Index index, List<Address> addresses) {
        // The id is in the key, so any field will do that proves the entity to exist.
        byte[] field = index.isOnId() ? index.stampField() : index.valueField();
        List<@Nullable Object> values = new ArrayList<>(addresses.size());
        for (Reply reply : fieldOf(addresses.stream().map(Address::key).toList(), field)) {
            for (int i = 0; i < reply.size(); i++) {
                values.add(value(index, addresses.get(values.size()), reply.bytesAt(i)));
            }
        }
        return values;
    }

    /** Removes and counts the members that their entities prove dead. If that fails, the query goes on. */
    public int removeDead(Index index, List<Member> suspects) {
        try {
            return suspects.isEmpty() ? 0 : store.removeDead(index, suspects);
        } catch (DataAccessException failure) {
            Cleaner.report(failure);
            return 0;
        }
    }

    /** Each reply is a list of values, for as many keys as shared its command. */
    private List<Reply> fieldOf(List<byte[]> keys, byte[] field) {
        if (!hashes.isSharded()) {
            List<ScriptCall> calls = new ArrayList<>();
            for (int from = 0; from < keys.size(); from += KEYS_PER_CALL) {
                List<byte[]> group = keys.subList(from, Math.min(keys.size(), from + KEYS_PER_CALL));
                calls.add(VALUES.read(group.toArray(byte[][]::new)).with(field));
            }
            List<Reply> replies = hashes.runAll(calls);
            // A server can turn out to be a cluster by refusing the script.
            if (!hashes.isSharded()) {
                return replies;
            }
        }
        return Batches.<byte[], Reply>collect(keys, batch -> hashes.fields(batch, field));
    }

    private static @Nullable Object value(Index index, Address address, byte @Nullable [] stored) {
        try {
            return stored == null ? null : index.read(stored, address);
        } catch (DataRetrievalFailureException unreadable) {
            return null;
        }
    }
}
