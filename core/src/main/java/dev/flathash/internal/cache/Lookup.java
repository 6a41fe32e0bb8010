package dev.flathash.internal.cache;

import dev.flathash.internal.entity.Address;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One id in one call, and what the caller's thread has found out about it so far. */
final class Lookup<K, T> {

    final K id;
    final Address address;

    /** What the lease's key holds, if the lease was granted. */
    String lease = "";

    /** The note that the lease had when this call began to wait for it. */
    @Nullable
    String noteBeforeWaiting;

    /** Whether a hash exists that reads as absent, as when its class has changed or its overflow string is gone. */
    boolean unreadable;

    private boolean answered;
    private @Nullable T entity;

    Lookup(K id, Address address) {
        this.id = id;
        this.address = address;
    }

    /** Answers each lookup with the row in its place. */
    static <K, T> void answer(List<Lookup<K, T>> lookups, List<Optional<T>> rows) {
        for (int i = 0; i < lookups.size(); i++) {
            lookups.get(i).answer(rows.get(i).orElse(null));
        }
    }

    /** Ends the search, with null if there is no such row. */
    void answer(@Nullable T found) {
        answered = true;
        entity = found;
    }

    boolean isOpen() {
        return !answered;
    }

    Optional<T> entity() {
        return Optional.ofNullable(entity);
    }
}
