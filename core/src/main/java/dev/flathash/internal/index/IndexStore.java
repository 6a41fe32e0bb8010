package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.entity.ReadPages;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The scripts of the protocol. A method that takes a list makes one round trip for each thousand calls. */
final class IndexStore {

    static final byte[] READY = Utf8.encode("\0ready");

    private static final Script ADD = Bundle.script("index-add");
    private static final Script REMOVE = Bundle.script("index-remove");
    private static final Script RANGE = Bundle.script("index-range");
    private static final Script MARKER = Bundle.script("index-marker");
    private static final Script DROP = Bundle.script("key-delete");
    private static final Script STAMP = Bundle.script("entity-stamp");
    private static final byte[] UP = Utf8.encode("ZRANGEBYLEX");
    private static final byte[] DOWN = Utf8.encode("ZREVRANGEBYLEX");
    private static final byte[] INCLUSIVE = {'['};
    private static final byte[] EXCLUSIVE = {'('};
    private static final int MEMBERS_PER_CALL = 200;

    private final HashStore store;

    IndexStore(HashStore store) {
        this.store = store;
    }

    /** Adds members, and returns the reply to each. An exclusive one is refused if another id has its value. */
    Map<Member, Reply> add(List<Member> members, Predicate<Member> exclusive) {
        List<List<Member>> groups = byShard(members);
        List<ScriptCall> calls = new ArrayList<>();
        for (List<Member> group : groups) {
            ScriptCall call = ADD.call(group.get(0).shard());
            group.forEach(
                    member -> call.with(member.bytes()).withOptional(exclusive.test(member) ? member.idStart() : 0));
            calls.add(call);
        }
        List<Reply> replies = run(calls);
        Map<Member, Reply> byMember = new HashMap<>();
        for (int i = 0; i < groups.size(); i++) {
            Reply reply = replies.get(i);
            for (int j = 0; j < groups.get(i).size(); j++) {
                byMember.put(groups.get(i).get(j), reply.failure() == null ? reply.at(j) : reply);
            }
        }
        return byMember;
    }

    /** Tells whether one script can hold an entity and any shard of its index. A store may prove sharded later. */
    boolean sharesScripts(Index index) {
        return index.hasOneHashTag() || !store.isSharded();
    }

    /** Removes members. Where a script can see their entities, it spares those whose stamps they hold. */
    List<Reply> remove(List<Member> members) {
        return run(removals(members, true));
    }

    /** Removes those of the members that their entities prove dead, and counts them. */
    int removeDead(Index index, List<Member> members) {
        return (int)
                check(index, members).values().stream().filter(Finding::dead).count();
    }

    /** Reads the entity of each member, and removes the members that are dead. */
    Map<Member, Finding> check(Index index, List<Member> members) {
        Map<Member, Finding> findings = new HashMap<>();
        List<Member> owned = new ArrayList<>();
        List<Address> owners = new ArrayList<>();
        List<Member> unheld = new ArrayList<>();
        // Members whose id is no valid one, or whose entity has their stamp and no longer their value.
        List<Member> orphans = new ArrayList<>();
        for (Member member : members) {
            Address address = member.address();
            if (address == null) {
                orphans.add(member);
                findings.put(member, new Finding(true, false));
            } else {
                owned.add(member);
                owners.add(address);
            }
        }
        Iterator<Member> inOrder = owned.iterator();
        inspect(index, owners)
                .forEachRemaining(page -> page.forEach(held -> {
                    Member member = inOrder.next();
                    Finding finding = new Finding(held.provesDead(member), held.hasValueOf(member));
                    findings.put(member, finding);
                    if (finding.dead()) {
                        (Arrays.equals(held.stamp(), member.stamp()) ? orphans : unheld).add(member);
                    }
                }));
        List<ScriptCall> calls = removals(unheld, true);
        calls.addAll(removals(orphans, false));
        run(calls).forEach(Reply::requireSuccess);
        return findings;
    }

    private List<ScriptCall> removals(List<Member> members, boolean spareHeld) {
        List<ScriptCall> calls = new ArrayList<>();
        for (List<Member> group : byShard(members)) {
            Index index = group.get(0).index();
            ScriptCall call = REMOVE.call(group.get(0).shard())
                    .with(group.stream().map(Member::bytes).toList());
            if (spareHeld && sharesScripts(index)) {
                List<byte[]> entities = group.stream()
                        .map(member -> requireNonNull(member.address()).key())
                        .toList();
                call.declare(1, entities).with(index.stampField());
            }
            calls.add(call);
        }
        return calls;
    }

    /** Reads the first members of each shard's ranges, given in reading order. Empty if a shard is not ready. */
    Optional<MemberPage> ranges(Index index, Map<byte[], List<KeyRange>> byShard, boolean descending, int count) {
        List<ScriptCall> calls = new ArrayList<>();
        byShard.forEach((shard, ranges) -> {
            ScriptCall call =
                    RANGE.read(shard).with(READY).with(descending ? DOWN : UP).with(count);
            for (KeyRange range : ranges) {
                byte[] from = Utf8.join(INCLUSIVE, range.from());
                byte[] to = Utf8.join(EXCLUSIVE, range.to());
                call.with(descending ? to : from).with(descending ? from : to);
            }
            calls.add(call);
        });
        List<List<Member>> members = new ArrayList<>();
        for (Reply reply : run(calls)) {
            ScriptResult result = ScriptResult.of(reply);
            if (result.is(Tag.UNBUILT)) {
                return Optional.empty();
            }
            List<Member> ofShard = new ArrayList<>();
            for (int i = 0; i < result.details().size(); i++) {
                result.detail(i).items().forEach(bytes -> ofShard.add(new Member(index, bytes)));
            }
            members.add(ofShard);
        }
        return Optional.of(MemberPage.merge(members, count, descending));
    }

    boolean isReady(Index index) {
        return shards(index).stream().allMatch(Shard::isReady);
    }

    List<Shard> shards(Index index) {
        return shards(index.shards().stream().map(MARKER::read).toList());
    }

    /** Gives the marker to each shard that has none, and returns the shards as they are then. */
    List<Shard> addMarkers(Index index, byte[] marker) {
        return replaceMarkers(index, Collections.nCopies(index.shards().size(), new byte[0]), marker);
    }

    /** Gives each shard the new marker if it has the expected one, and returns the shards as they are then. */
    List<Shard> replaceMarkers(Index index, List<byte[]> expected, byte[] marker) {
        return shards(IntStream.range(0, expected.size())
                .mapToObj(i ->
                        MARKER.call(index.shards().get(i)).with(expected.get(i)).with(marker))
                .toList());
    }

    void drop(List<byte[]> shards) {
        run(shards.stream().map(DROP::call).toList()).forEach(Reply::requireSuccess);
    }

    /** Reads what entities hold for an index, in order, and in pages that are bounded in bytes. */
    Iterator<List<IndexedValue>> inspect(Index index, List<Address> addresses) {
        return new ReadPages<>(
                addresses,
                HashStore.BATCH,
                (page, maxBytes) -> readStamps(index, page, maxBytes),
                (result, address) -> indexedValue(index, address, result.details()));
    }

    private List<ScriptResult> readStamps(Index index, List<Address> addresses, long maxBytes) {
        MappedProperty.Spill spill = index.property().spill();
        List<ScriptCall> calls = addresses.stream()
                .map(address -> spill == null
                        ? STAMP.read(address.key())
                        : STAMP.read(address.key(), address.keys()[spill.number()]))
                .map(call -> call.with(index.stampField())
                        .with(index.valueField())
                        .with(index.type().model().id().field())
                        .with(index.groupField())
                        .withOptional(maxBytes))
                .map(index::resolve)
                .toList();
        return store.runAll(calls).stream().map(ScriptResult::of).toList();
    }

    private static IndexedValue indexedValue(Index index, Address address, Reply held) {
        boolean exists = held.at(1).number() == 1 && index.type().addresses().isOwnId(held.bytesAt(4), address);
        StoredValues stored = new StoredValues(held.bytesAt(3), held.bytesAt(5));
        return new IndexedValue(index, address, held.at(0).number(), exists, held.bytesAt(2), stored);
    }

    IndexedValue inspect(Index index, Address address) {
        return inspect(index, List.of(address)).next().get(0);
    }

    private List<Shard> shards(List<ScriptCall> calls) {
        return run(calls).stream()
                .map(ScriptResult::of)
                .map(result ->
                        new Shard(result.detail(0).bytes(), result.detail(1).number()))
                .toList();
    }

    private List<Reply> run(List<ScriptCall> calls) {
        return Batches.collect(calls, store::runAll);
    }

    private static List<List<Member>> byShard(List<Member> members) {
        List<List<Member>> groups = new ArrayList<>();
        Map<ByteBuffer, List<Member>> open = new HashMap<>();
        for (Member member : members) {
            List<Member> group = open.compute(
                    ByteBuffer.wrap(member.shard()),
                    (shard, last) -> last == null || last.size() == MEMBERS_PER_CALL ? new ArrayList<>() : last);
            if (group.isEmpty()) {
                groups.add(group);
            }
            group.add(member);
        }
        return groups;
    }

    /**
     * What a read of its entity shows about a member. If both are false, the member's write is still under way.
     *
     * @param valueHeld whether the entity has the member's value, under this stamp or another
     */
    record Finding(boolean dead, boolean valueHeld) {}

    /** A shard's marker, which is empty if it has none, and the number of its other members. */
    record Shard(byte[] marker, long members) {

        boolean isReady() {
            return Arrays.equals(marker, READY);
        }
    }
}
