package dev.flathash.internal.migrate;

import dev.flathash.internal.keys.Keyspace;
import dev.flathash.internal.migrate.StringCommands.StoredString;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Utf8;
import java.util.Arrays;
import java.util.List;

/**
 * What the store remembers of backfills, in two keys. The record says that every old entity has a hash. It names the
 * old keys, as a backfill from others says nothing of these. The status says whether the next start is to backfill
 * again.
 */
public final class BackfillRecord {

    private static final byte[] DONE = Utf8.encode("done");
    private static final byte[] DUE = Utf8.encode("due");

    private final HashStore store;
    private final Phase phase;
    private final byte[] source;
    private final byte[] recordKey;
    private final byte[] statusKey;

    private volatile boolean knownComplete;

    BackfillRecord(HashStore store, Keyspace own, Phase phase, byte[] source) {
        this.store = store;
        this.phase = phase;
        this.source = source;
        this.recordKey = Arrays.copyOf(own.start(), own.start().length - 1);
        this.statusKey = Utf8.encode(own.prefix() + "{" + own.name() + "}");
    }

    /** In {@code write-both} the record is read each time, since earlier manuals had users delete it there. */
    boolean isComplete() {
        return (knownComplete && phase != Phase.WRITE_BOTH) || read().complete();
    }

    /** Tells whether no backfill has completed without problems, or the old application may have run since. */
    public boolean isDue() {
        Stored stored = read();
        return !stored.complete() || Arrays.equals(stored.status().value(), DUE);
    }

    /**
     * Tells whether an entity ends when its strings are deleted or expire. It does not after a backfill from other
     * keys, whose marks the hashes may still carry. Nor does it after a backfill that left no status, as the releases
     * that wrote none let users delete the strings by hand afterwards.
     */
    boolean oldIsAuthority() {
        if (phase == Phase.WRITE_BOTH) {
            return true;
        }
        Stored stored = read();
        return !stored.recorded() || (stored.complete() && stored.status().exists());
    }

    /** The status goes first, so that the record is never found without one. */
    void write(boolean complete, boolean due) {
        store.run(StringCommands.set(statusKey, due ? DUE : DONE)).requireSuccess();
        if (complete) {
            store.run(StringCommands.set(recordKey, source)).requireSuccess();
            knownComplete = true;
        }
    }

    /** Makes the backfill due again, as the old application may run beside {@code write-both}. */
    public void reopen() {
        if (!isDue()) {
            write(false, true);
        }
    }

    void forget() {
        knownComplete = false;
    }

    private Stored read() {
        List<StoredString> strings = StringCommands.read(store, List.of(recordKey, statusKey));
        Stored stored =
                new Stored(strings.get(0).exists(), Arrays.equals(strings.get(0).value(), source), strings.get(1));
        if (stored.complete()) {
            knownComplete = true;
        }
        return stored;
    }

    private record Stored(boolean recorded, boolean complete, StoredString status) {}
}
