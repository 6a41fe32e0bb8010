package dev.flathash.internal.index;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.BatchWrite;
import dev.flathash.internal.entity.Edit;
import dev.flathash.internal.entity.EntityType;
import dev.flathash.internal.entity.PendingChange;
import dev.flathash.internal.entity.WriteExecutor;
import dev.flathash.internal.job.Run;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.WriteResult;
import dev.flathash.internal.text.Utf8;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.TransientDataAccessResourceException;

/**
 * The jobs that give every entity of a type its members. They leave versions and lifetimes alone.
 *
 * <p>A build marks each shard that has no marker as building, makes a pass over the entities, and turns exactly the
 * markers that it saw before the pass into "ready". A shard that was lost meanwhile has lost that marker too, and so
 * stays unready. An instance that finds another's marker makes its own pass under it, so a builder may die at any time.
 */
record IndexBuild(
        EntityIndexes indexes, EntityType<?> type, WriteExecutor executor, HashStore hashes, IndexProtocol protocol) {

    private static final int STAMP_ATTEMPTS = 20;

    /** Builds the indexes that are not ready. */
    void build(Run run) {
        Map<Index, List<byte[]>> markers = run.retrying(() -> begin(run));
        if (!markers.isEmpty()) {
            pass(List.copyOf(markers.keySet()), List.of(), run);
            finish(markers, run);
        }
    }

    /** Builds every index, ready or not, and removes some fields from each entity on the way. */
    void rebuild(List<byte[]> oldFields, Run run) {
        Map<Index, List<byte[]>> markers = run.retrying(() -> begin(run));
        pass(indexes.all(), oldFields, run);
        finish(markers, run);
    }

    private void finish(Map<Index, List<byte[]>> markers, Run run) {
        markers.forEach(
                (index, seen) -> run.retrying(() -> protocol.store.replaceMarkers(index, seen, IndexStore.READY)));
    }

    /** Returns the marker of each shard, for the indexes that have one which is not ready. */
    private Map<Index, List<byte[]>> begin(Run run) {
        byte[] building = Utf8.encode("\0building " + UUID.randomUUID());
        Map<Index, List<byte[]>> markers = new LinkedHashMap<>();
        for (Index index : run.isDry() ? List.<Index>of() : indexes.all()) {
            List<IndexStore.Shard> shards = protocol.store.addMarkers(index, building);
            if (!shards.stream().allMatch(IndexStore.Shard::isReady)) {
                // If a ready shard is lost during the pass, this build must not mark it ready again.
                markers.put(
                        index,
                        shards.stream()
                                .map(shard -> shard.isReady() ? building : shard.marker())
                                .toList());
            }
        }
        return markers;
    }

    /** An entity that cannot be stamped fails the pass, but only once all the others have their members. */
    void pass(List<Index> built, List<byte[]> oldFields, Run run) {
        AtomicReference<@Nullable Address> keptChanging = new AtomicReference<>();
        run.inBatches(hashes.scanKeys(type.scope().keyspace().pattern()), keys -> {
            List<Address> addresses = type.addresses().among(keys);
            Map<Address, DataAccessException> failures = new HashMap<>();
            Set<Address> changed = new HashSet<>();
            for (Index index : built) {
                List<Address> left = addresses;
                for (int attempt = 0; attempt < STAMP_ATTEMPTS && !left.isEmpty(); attempt++) {
                    left = index(index, left, run.isDry(), changed, failures);
                }
                left.forEach(keptChanging::set);
            }
            if (!oldFields.isEmpty() && !run.isDry()) {
                removeFields(addresses, oldFields);
            }
            for (Address address : addresses) {
                Optional.ofNullable(failures.get(address))
                        .ifPresentOrElse(
                                failure -> run.failed(address.key(), failure),
                                () -> run.passed(changed.contains(address)));
            }
        });
        Address unstamped = keptChanging.get();
        if (unstamped != null) {
            throw new TransientDataAccessResourceException(
                    "Key %s kept changing, by writes that keep no index.".formatted(unstamped.quoted()));
        }
    }

    private void removeFields(List<Address> addresses, List<byte[]> fields) {
        List<Edit.HiddenField> removals =
                fields.stream().map(field -> new Edit.HiddenField(field, null)).toList();
        BatchWrite batch = BatchWrite.of(
                addresses.stream()
                        .map(address -> type.maintain(address, removals))
                        .toList(),
                hashes);
        executor.write(batch);
        batch.results().forEach(WriteResult::orThrow);
    }

    /**
     * Adds the member of each entity that has a stamp, and stamps the others by the protocol. Returns the entities
     * whose value changed before they were stamped.
     */
    private List<Address> index(
            Index index,
            List<Address> addresses,
            boolean dry,
            Set<Address> changed,
            Map<Address, DataAccessException> failures) {
        List<Member> members = new ArrayList<>();
        List<Address> raced = new ArrayList<>();
        protocol.store.inspect(index, addresses).forEachRemaining(page -> {
            List<IndexedChange> unstamped = new ArrayList<>();
            for (IndexedValue held : page) {
                Address address = held.address();
                byte[] stamp = held.stamp();
                byte[] valueKey = readableKey(held, failures);
                if (valueKey != null && stamp != null && Stamp.isValid(stamp) && Stamp.isFor(stamp, valueKey)) {
                    members.add(Member.of(index, valueKey, address, stamp));
                } else if (valueKey != null) {
                    changed.add(address);
                    PendingChange pending = new PendingChange(type.maintain(address, List.of()));
                    unstamped.add(new IndexedChange(pending, indexes, List.of(IndexEdit.stamping(held))));
                }
            }
            raced.addAll(dry ? List.of() : stamp(unstamped));
        });
        if (!dry) {
            protocol.store.add(members, member -> false).values().forEach(Reply::requireSuccess);
        }
        return raced;
    }

    private List<Address> stamp(List<IndexedChange> changes) {
        executor.write(
                new BatchWrite(changes.stream().map(IndexedChange::pending).toList(), hashes),
                (writes, sender) -> new IndexedWrite(protocol, changes, sender));
        return changes.stream()
                .filter(change -> change.pending().result().orThrow().is(Tag.STALE))
                .map(change -> change.change().address())
                .toList();
    }

    private static byte @Nullable [] readableKey(IndexedValue held, Map<Address, DataAccessException> failures) {
        try {
            return held.key();
        } catch (DataRetrievalFailureException unreadable) {
            failures.put(held.address(), unreadable);
            return null;
        }
    }
}
