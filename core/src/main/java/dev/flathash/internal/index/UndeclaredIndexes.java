package dev.flathash.internal.index;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/**
 * The indexes of a keyspace that its class does not declare. Another service may still use one, so upkeep only sweeps
 * them. That needs no definition, as a member names its entity and its stamp.
 *
 * @param digests the digest of each shard's index. A scan may list a shard twice.
 */
record UndeclaredIndexes(HashStore store, IdKeys ids, Map<byte[], String> digests) {

    private static final Script STAMP = Bundle.script("entity-stamp");
    private static final Script REMOVE = Bundle.script("index-remove");
    private static final byte[] NO_FIELD = {};

    static UndeclaredIndexes find(EntityType<?> type, List<Index> declared, HashStore store, Run run) {
        Map<byte[], String> digests = new TreeMap<>(Arrays::compare);
        ShardNames names = new ShardNames(type.scope().keyspace());
        Predicate<String> isDeclared = digest ->
                declared.stream().anyMatch(index -> Arrays.equals(index.stampField(), ShardNames.stampField(digest)));
        run.inBatches(store.scanSortedSets(names.pattern()), keys -> {
            for (byte[] key : keys) {
                names.digestOf(key).filter(isDeclared.negate()).ifPresent(digest -> digests.put(key, digest));
            }
        });
        return new UndeclaredIndexes(store, new IdKeys(type), digests);
    }

    List<byte[]> shards() {
        return List.copyOf(digests.keySet());
    }

    List<byte[]> stampFields() {
        return digests.values().stream().distinct().map(ShardNames::stampField).toList();
    }

    void sweep(Run run) {
        digests.forEach((shard, digest) -> run.inBatches(
                new ShardPages(store, shard), members -> removeDead(shard, ShardNames.stampField(digest), members)));
    }

    /** A member is dead if its entity lacks its stamp after the deadline. One with an id of another type is spared. */
    private void removeDead(byte[] shard, byte[] field, List<byte[]> members) {
        List<byte[]> owned = new ArrayList<>();
        List<byte[]> owners = new ArrayList<>();
        for (byte[] member : members) {
            Address owner = ids.addressIfOwn(Member.idKeyOf(member));
            if (owner != null) {
                owned.add(member);
                owners.add(owner.key());
            }
        }
        List<byte[]> fields = List.of(field, NO_FIELD, NO_FIELD, NO_FIELD);
        List<Reply> replies = store.runAll(
                owners.stream().map(key -> STAMP.read(key).with(fields)).toList());
        List<byte[]> dead = new ArrayList<>();
        List<byte[]> keys = new ArrayList<>(List.of(shard));
        for (int i = 0; i < owned.size(); i++) {
            Reply held = ScriptResult.of(replies.get(i)).details();
            byte[] stamp = Member.stampOf(owned.get(i));
            if (held.at(0).number() > Stamp.deadline(stamp) && !Arrays.equals(stamp, held.bytesAt(2))) {
                dead.add(owned.get(i));
                keys.add(owners.get(i));
            }
        }
        if (!dead.isEmpty()) {
            ScriptCall removal = keys.stream().map(store::slotOf).distinct().count() == 1
                    ? REMOVE.call(keys.toArray(byte[][]::new)).with(dead).with(field)
                    : REMOVE.call(shard).with(dead);
            store.run(removal).requireSuccess();
        }
    }
}
