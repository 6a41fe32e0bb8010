package dev.flathash.internal.upkeep;

import dev.flathash.internal.schedule.Scheduler;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/**
 * Lets one instance at a time make a pass. A lease only saves work: two passes side by side do no harm, so a holder
 * that has stalled past its lease carries on. It is a field of the {@link Ledger} and no lock, as a full store refuses
 * a lock.
 */
final class Leases {

    private static final Duration LENGTH = Duration.ofSeconds(15);

    private final Ledger ledger;
    private final String owner = " " + UUID.randomUUID();
    private final Set<String> held = ConcurrentHashMap.newKeySet();

    Leases(Ledger ledger) {
        this.ledger = ledger;
    }

    boolean acquire(String name, Ledger.Snapshot seen) {
        String field = fieldOf(name);
        String lease = seen.get(field);
        boolean free = !lease.matches("\\d+ .*") || lease.endsWith(owner) || hasEnded(lease, seen.time());
        if (free && ledger.replace(seen, Map.of(field, from(seen))).get(field).endsWith(owner)) {
            held.add(field);
            return true;
        }
        return false;
    }

    /** If the store cannot be told, the lease runs out. */
    void release(String name) {
        String field = fieldOf(name);
        held.remove(field);
        Scheduler.runCatching(
                () -> {
                    Ledger.Snapshot seen = ledger.read();
                    if (seen.get(field).endsWith(owner)) {
                        ledger.replace(seen, Map.of(field, ""));
                    }
                },
                failure -> {});
    }

    boolean holdsAny() {
        return !held.isEmpty();
    }

    /** The values that renew the leases which this instance still holds. */
    Map<String, String> renewals(Ledger.Snapshot seen) {
        return held.stream()
                .filter(field -> seen.get(field).endsWith(owner))
                .collect(Collectors.toMap(field -> field, field -> from(seen)));
    }

    private String from(Ledger.Snapshot seen) {
        return (seen.time() + LENGTH.toMillis()) + owner;
    }

    /** A lease that ends too far ahead was written before the store's clock was set back. */
    private static boolean hasEnded(String lease, long now) {
        long left = Long.parseLong(lease.substring(0, lease.indexOf(' '))) - now;
        return left <= 0 || left > 2 * LENGTH.toMillis();
    }

    private static String fieldOf(String name) {
        return "lease " + name;
    }
}
