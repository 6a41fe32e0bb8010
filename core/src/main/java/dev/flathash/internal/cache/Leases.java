package dev.flathash.internal.cache;

import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.keys.HashTags;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.MovingSlots;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.springframework.dao.DataAccessException;

/** The leases of one cached type. A lease is a string that expires, so only the store's clock counts. */
final class Leases {

    private static final Script CLAIM = Bundle.script("cache-claim");
    private static final Script RELEASE = Bundle.script("cache-release");

    private static final String ABSENT = "absent";
    private static final String UNCACHED = "uncached";

    /** How long the outcome of a load stays in the lease's key: many times the longest pause of a waiting caller. */
    private static final long NOTE_MILLIS = 1_000;

    private final HashStore store;
    private final String prefix;

    Leases(HashContext context) {
        this.store = context.store();
        this.prefix = context.keyspaces().prefix();
    }

    /** Is false behind a proxy, for a key whose brace would put its lease on another shard. */
    boolean canLease(Address address) {
        return !store.isSharded() || store.slotOf(keyOf(address)).equals(store.slotOf(address.key()));
    }

    /** Returns the address with the key of its lease. A delete of that is an eviction. */
    Address leased(Address address) {
        byte[][] keys = Arrays.copyOf(address.keys(), address.keys().length + 1);
        keys[keys.length - 1] = keyOf(address);
        return new Address(address.id(), address.encodedId(), keys, address.redactor());
    }

    /** Asks for the lease of each id, in one round trip, and returns the ids by the answers. */
    <K, T> Map<State, List<Lookup<K, T>>> claim(List<Lookup<K, T>> lookups, Duration term) {
        byte[] holder = Utf8.encode(UUID.randomUUID().toString());
        List<Reply> replies = store.runAll(lookups.stream()
                .map(lookup -> CLAIM.call(new byte[][] {lookup.address.key(), keyOf(lookup.address)})
                        .with(holder)
                        .with(term.toMillis())
                        .with(Utf8.encode(Objects.requireNonNullElse(lookup.noteBeforeWaiting, "*")))
                        .with(lookup.unreadable ? 1 : 0))
                .toList());
        Map<State, List<Lookup<K, T>>> byState = new EnumMap<>(State.class);
        for (int i = 0; i < lookups.size(); i++) {
            byState.computeIfAbsent(interpret(lookups.get(i), replies.get(i)), state -> new ArrayList<>())
                    .add(lookups.get(i));
        }
        return byState;
    }

    private static State interpret(Lookup<?, ?> lookup, Reply reply) {
        if (MovingSlots.caused(reply.failure())) {
            return State.MOVING;
        }
        ScriptResult result = ScriptResult.of(reply);
        if (result.is(Tag.EXISTS)) {
            return State.STORED;
        }
        String text = result.detail(0).text();
        if (result.is(Tag.OK)) {
            lookup.lease = text;
            return State.GRANTED;
        }
        if (lookup.noteBeforeWaiting == null) {
            lookup.noteBeforeWaiting = text;
        }
        if (!text.equals(ABSENT) && (text.isEmpty() || text.equals(lookup.noteBeforeWaiting))) {
            lookup.unreadable = false;
            return State.BUSY;
        }
        return text.startsWith(ABSENT) ? State.ABSENT : State.UNCACHEABLE;
    }

    /** Maps the end of a load that has failed, after which a waiter takes over. */
    ScriptCall failed(Lookup<?, ?> granted) {
        return release(granted, "", 0);
    }

    /** Maps the end of a load that found no row. With zero milliseconds, only those who wait for it are told. */
    ScriptCall absent(Lookup<?, ?> granted, long millis) {
        return millis > 0
                ? release(granted, ABSENT, millis)
                : release(granted, ABSENT + ":" + holderOf(granted), NOTE_MILLIS);
    }

    /** Maps the end of a load whose row cannot be stored, after which each waiter loads it for itself. */
    ScriptCall uncacheable(Lookup<?, ?> granted) {
        return release(granted, UNCACHED + ":" + holderOf(granted), NOTE_MILLIS);
    }

    /** Sends the ends of loads. A lease that an outage keeps in place ends with its term. */
    void release(List<ScriptCall> ends) {
        for (Reply reply : store.runAll(ends)) {
            DataAccessException failure = reply.failure();
            if (failure != null && !CacheOptions.isOutage(failure)) {
                throw failure;
            }
        }
    }

    private ScriptCall release(Lookup<?, ?> granted, String note, long millis) {
        return RELEASE.call(new byte[][] {keyOf(granted.address)})
                .with(Utf8.encode(granted.lease))
                .with(Utf8.encode(note))
                .with(millis);
    }

    private byte[] keyOf(Address address) {
        return HashTags.beside(prefix, address.key(), "lease", new byte[0]);
    }

    private static String holderOf(Lookup<?, ?> granted) {
        return granted.lease.substring(0, granted.lease.indexOf('/'));
    }

    /** The answer to a request for a lease. */
    enum State {
        /** The caller is to load the row. */
        GRANTED,
        /** Another is loading it. */
        BUSY,
        /** The entity is there by now. */
        STORED,
        /** There is no such row. */
        ABSENT,
        /** The load that the caller waited for could not store its row. */
        UNCACHEABLE,
        /** The cluster is moving the entity's slot, and grants no lease until it is done. */
        MOVING
    }
}
