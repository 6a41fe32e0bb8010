package dev.flathash.integrations.internal.cache;

import dev.flathash.integrations.internal.cache.Entries.Found;
import dev.flathash.internal.entity.Address;
import org.jspecify.annotations.Nullable;

/**
 * Pairs a put with the miss that has led to it. Without {@code sync}, nothing in a put says which miss it answers, or
 * that it answers one at all. But Spring gets a {@link StoredCache} for each call of a method, and only reads and then
 * puts. So a put answers a miss if that was the cache's first use, and nothing has come between them.
 */
final class FirstMiss {

    private boolean used;
    private @Nullable Object key;
    private long token = Entries.NEVER;

    /** A read that fails is a miss whose load cannot be stored, as an error handler may let the method run. */
    synchronized void beforeRead(Address address) {
        key = used ? null : address.id();
        used = true;
    }

    synchronized @Nullable Object afterRead(Found found) {
        key = found.value() == null ? key : null;
        token = found.token();
        return found.value();
    }

    /** Every write calls this. Returns the token for a put. */
    synchronized long take(Address address) {
        boolean answers = address.id().equals(key);
        key = null;
        used = true;
        return answers ? token : Entries.ALWAYS;
    }
}
