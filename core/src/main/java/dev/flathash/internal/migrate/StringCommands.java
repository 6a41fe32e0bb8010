package dev.flathash.internal.migrate;

import dev.flathash.internal.script.Bundle;
import dev.flathash.internal.script.ScriptResult;
import dev.flathash.internal.script.Tag;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.store.Reply;
import dev.flathash.internal.store.Script;
import dev.flathash.internal.store.ScriptCall;
import dev.flathash.internal.text.Utf8;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DataRetrievalFailureException;
import org.springframework.dao.InvalidDataAccessResourceUsageException;

/** Reads and writes plain strings, each by itself, as they may lie in any slot. */
final class StringCommands {

    static final int MAX_BYTES = 8 * 1024 * 1024;

    private static final Script READ = Bundle.script("string-read");
    private static final Script SWAP = Bundle.script("string-swap");

    private static final byte[] NOTHING = {};
    private static final byte[] ANY = Utf8.encode("any");
    private static final byte[] MISSING = Utf8.encode("missing");
    private static final byte[] IS = Utf8.encode("is");

    private StringCommands() {}

    static List<StoredString> read(HashStore store, List<byte[]> keys) {
        List<Reply> replies = fetch(store, keys, MAX_BYTES);
        return IntStream.range(0, keys.size())
                .mapToObj(i -> stored(keys.get(i), replies.get(i)))
                .toList();
    }

    /** Tells the bytes at each key without reading them: -1 if nothing is there, and 0 for what is no string. */
    static List<Long> lengths(HashStore store, List<byte[]> keys) {
        return fetch(store, keys, 0).stream().map(StringCommands::length).toList();
    }

    private static List<Reply> fetch(HashStore store, List<byte[]> keys, int maxBytes) {
        return Batches.collect(
                keys.stream().map(key -> READ.read(key).with(maxBytes)).toList(), store::runAll);
    }

    private static long length(Reply reply) {
        if (reply.failure() instanceof InvalidDataAccessResourceUsageException) {
            return 0;
        }
        ScriptResult result = ScriptResult.of(reply);
        if (result.is(Tag.LARGE)) {
            return result.detail(0).number();
        }
        return result.detail(0).isNull() ? -1 : 0;
    }

    private static StoredString stored(byte[] key, Reply reply) {
        if (reply.failure() instanceof InvalidDataAccessResourceUsageException noString) {
            return new StoredString(key, NOTHING, -1, noString);
        }
        ScriptResult result = ScriptResult.of(reply);
        if (result.is(Tag.LARGE)) {
            String message = "Key %s has %d bytes, and %d can be migrated. Shorten it."
                    .formatted(reply.redactor().quote(key), result.detail(0).number(), MAX_BYTES);
            return new StoredString(key, NOTHING, -1, new DataRetrievalFailureException(message));
        }
        return new StoredString(
                key, result.details().bytesAt(0), result.detail(1).number(), null);
    }

    /** The call that replaces one value, or its absence, by another. Its reply is 1 if it did. */
    static ScriptCall swap(byte[] key, byte @Nullable [] expected, byte @Nullable [] value, long millis) {
        ScriptCall call = SWAP.call(key)
                .with(expected == null ? MISSING : IS)
                .with(expected == null ? NOTHING : expected)
                .with(millis < 0 ? NOTHING : Utf8.encode(Math.max(1, millis)));
        return value == null ? call : call.with(value);
    }

    static ScriptCall set(byte[] key, byte[] value) {
        return SWAP.call(key).with(ANY).with(NOTHING).with(NOTHING).with(value);
    }

    static ScriptCall delete(byte[] key) {
        return SWAP.call(key).with(ANY).with(NOTHING).with(NOTHING);
    }

    /**
     * What was found at a key.
     *
     * @param millis its lifetime, below zero if it has none
     * @param fault why it could not be read, though something is there
     */
    record StoredString(
            byte[] key,
            byte @Nullable [] value,
            long millis,
            @Nullable DataAccessException fault) {

        boolean exists() {
            return value != null;
        }

        ScriptCall swapTo(byte @Nullable [] next, long nextMillis) {
            return swap(key, value, next, nextMillis);
        }
    }
}
