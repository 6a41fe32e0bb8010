package dev.flathash.integrations.internal.cache;

import dev.flathash.internal.cache.Evictor;
import dev.flathash.internal.context.HashContext;
import dev.flathash.internal.entity.Address;
import dev.flathash.internal.keys.HashTags;
import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.near.NearStrings;
import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.telemetry.CacheStatistics;
import dev.flathash.internal.telemetry.HashEvents.Uncached;
import dev.flathash.internal.telemetry.LogThrottle;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.cache.support.NullValue;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.serializer.RedisSerializer;

/** The stored entries of one cache. {@code cache-put.lua} describes them. Each script has one key, and so one slot. */
final class Entries {

    private static final int MAX_BYTES = 16 * 1024 * 1024;

    /** How long a miss's token stays. */
    static final Duration LONGEST_LOAD = Duration.ofMinutes(5);

    /** How long an eviction is remembered. */
    static final Duration LATELY = Duration.ofSeconds(10);

    /** A token that no entry has. Those of entries are below zero. */
    static final long NEVER = 0;

    /** In place of a token, for a value that no miss has led to. */
    static final long ALWAYS = 1;

    private static final Log logger = LogFactory.getLog(Entries.class);

    private static final Script PUT = Bundle.script("cache-put");
    private static final Script SET = Bundle.script("string-swap");
    private static final Script DELETE = Bundle.script("key-delete");

    private static final byte LOAD = 'L';
    private static final byte VALUE = 'V';
    private static final byte NULL = 'N';
    private static final int HEAD = 1 + Long.BYTES;
    private static final byte[] NONE = {};

    /** Evicting this address clears the cache. */
    final Address all;

    final Evictor evictor;
    final CacheStatistics statistics = new CacheStatistics();

    private final Keyspace keyspace;
    private final Duration ttl;
    private final RedisSerializer<Object> serializer;
    private final @Nullable NearStrings near;
    private final HashContext context;
    private final HashStore store;
    private final LogThrottle throttle = new LogThrottle();

    Entries(
            Keyspace keyspace,
            Duration ttl,
            RedisSerializer<Object> serializer,
            @Nullable NearStrings near,
            HashContext context) {
        this.keyspace = keyspace;
        this.ttl = ttl;
        this.serializer = serializer;
        this.near = near;
        this.context = context;
        this.store = context.store();
        this.all = new Address("", NONE, new byte[][] {keyspace.start()}, keyspace.redactor());
        this.evictor = new Evictor(keyspace.name(), this::delete, context);
    }

    /** Returns an entry that has no token yet, or null if the value is too large. */
    byte @Nullable [] encode(Address address, @Nullable Object value) {
        byte[] bytes = value == null ? NONE : Objects.requireNonNullElse(serializer.serialize(value), NONE);
        if (bytes.length > MAX_BYTES) {
            skip(address, Uncached.SIZE, "It has %d bytes, and %d are allowed.".formatted(bytes.length, MAX_BYTES));
            return null;
        }
        return entry(value == null ? NULL : VALUE, bytes);
    }

    /** Returns null unless the entry has a value that can be read. The exception may quote it, so it is not logged. */
    @Nullable
    Object decode(byte[] entry) {
        try {
            return switch (entry[0]) {
                case NULL -> NullValue.INSTANCE;
                case VALUE -> serializer.deserialize(Arrays.copyOfRange(entry, HEAD, entry.length));
                default -> null;
            };
        } catch (RuntimeException | LinkageError unreadable) {
            if (throttle.admits()) {
                logger.warn("A value in %s cannot be read, and is loaded anew: %s"
                        .formatted(keyspace.name(), unreadable.getClass().getName()));
            }
            return null;
        }
    }

    boolean isEvictionPending(Address address) {
        return evictor.isPending(address) || evictor.isPending(all);
    }

    boolean wasEvictedLately(Address address) {
        return !store.string(noteOf(address)).isNull()
                || !store.string(noteOf(all)).isNull();
    }

    /** Returns the near cache's value, if it has one. */
    @Nullable
    Object held(Address address) {
        return near == null ? null : near.held(address.key(), entry -> Optional.ofNullable(decode(entry)));
    }

    /** Reads a value, or else the token for its load, which all who miss until the next eviction share. */
    Found read(Address address) {
        if (isEvictionPending(address)) {
            return Found.UNCACHEABLE;
        }
        byte[] entry = near != null && near.canTrack()
                ? near.load(address.key(), stored -> isEntry(stored) && stored[0] != LOAD)
                : store.string(address.key()).inList().bytesAt(0);
        if (entry == null || !isEntry(entry)) {
            byte[] load = entry(LOAD, NONE);
            Reply reply = store.run(put(address, load, LONGEST_LOAD, "empty").expendable());
            if (reply.isWriteRefused()) {
                return Found.UNCACHEABLE;
            }
            entry = Objects.requireNonNullElse(ScriptResult.of(reply).details().bytesAt(0), load);
        }
        return new Found(decode(entry), ByteBuffer.wrap(entry).getLong(1));
    }

    /**
     * Stores an entry if the token is still in its place.
     *
     * @throws DataAccessException unless it is an outage that only keeps a loaded value out of the cache
     */
    void write(Address address, byte[] entry, long token) {
        ScriptCall call;
        if (token == ALWAYS) {
            call = put(address, entry, ttl, "always");
        } else if (isEvictionPending(address)) {
            return;
        } else {
            call = put(address, ByteBuffer.wrap(entry).putLong(1, token).array(), ttl, "loaded");
        }
        try {
            if (ScriptResult.of(store.run(token < 0 ? call.expendable() : call)).is(Tag.OK)) {
                statistics.puts.increment();
            } else {
                context.events().cacheSkipped(keyspace.name(), Uncached.SUPERSEDED);
            }
        } catch (DataAccessException failure) {
            if (!evictor.defer(List.of(address), failure) || token == ALWAYS) {
                throw failure;
            }
            context.events().cacheSkipped(keyspace.name(), Uncached.OUTAGE);
        }
    }

    /** Returns the value that was there, or null if the entry has been stored. */
    @Nullable
    Object writeIfAbsent(Address address, byte[] entry) {
        byte[] found = ScriptResult.of(store.run(put(address, entry, ttl, "absent")))
                .details()
                .bytesAt(0);
        if (found == null) {
            statistics.puts.increment();
            return null;
        }
        Object value = decode(found);
        if (value == null) {
            write(address, entry, ByteBuffer.wrap(found).getLong(1));
        }
        return value;
    }

    void skip(Address address, Uncached cause, @Nullable String reason) {
        context.events().cacheSkipped(keyspace.name(), cause);
        if (throttle.admits()) {
            logger.warn("Key %s was not cached. %s".formatted(address.quoted(), reason));
        }
    }

    /**
     * The notes come first. A transaction looks for them after its miss, so it either finds one or loses its token. A
     * store that is full refuses the notes, and must evict all the same.
     */
    private void delete(List<Address> addresses) {
        List<ScriptCall> notes = addresses.stream()
                .map(address -> SET.call(noteOf(address))
                        .expendable()
                        .with(Utf8.encode("any"))
                        .with(NONE)
                        .with(LATELY.toMillis())
                        .with(1))
                .toList();
        store.runAll(notes).stream().filter(reply -> !reply.isWriteRefused()).forEach(Reply::requireSuccess);
        if (addresses.stream().anyMatch(address -> address.id().equals(all.id()))) {
            store.deleteMatching(keyspace.pattern());
        } else {
            store.runAll(addresses.stream().map(Address::key).map(DELETE::call).toList())
                    .forEach(Reply::requireSuccess);
        }
    }

    private byte[] noteOf(Address address) {
        return HashTags.beside(keyspace.prefix(), address.key(), "evicted", NONE);
    }

    private static ScriptCall put(Address address, byte[] entry, Duration lifetime, String condition) {
        return PUT.call(address.key()).with(entry).with(lifetime.toMillis()).with(Utf8.encode(condition));
    }

    /** The low half of a random UUID is below zero. */
    private static byte[] entry(byte kind, byte[] value) {
        return ByteBuffer.allocate(HEAD + value.length)
                .put(kind)
                .putLong(UUID.randomUUID().getLeastSignificantBits())
                .put(value)
                .array();
    }

    private static boolean isEntry(byte[] stored) {
        return stored.length >= HEAD && (stored[0] == LOAD || stored[0] == VALUE || stored[0] == NULL);
    }

    /** A value, with {@link NullValue} for null. After a miss, the token with which to store what is loaded. */
    record Found(@Nullable Object value, long token) {

        static final Found UNCACHEABLE = new Found(null, NEVER);

        /** Tells whether it is a miss whose load may be stored, and so is worth waiting for. */
        boolean isToBeLoaded() {
            return value == null && token != NEVER;
        }
    }
}
