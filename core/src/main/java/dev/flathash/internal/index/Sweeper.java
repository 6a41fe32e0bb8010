package dev.flathash.internal.index;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Walks round one index, and removes the members that their entities prove dead: those of entities that expired, were
 * evicted or were deleted from outside, and those that a crashed writer left.
 *
 * <p>In the background it probes a few members, and four more for each dead one. While it finds none and nothing is
 * inserted, its probes shrink and the pauses between them grow to minutes. The {@link Cleaner} also has it sweep in
 * proportion to the inserts, so that it keeps up with any rate of writing.
 */
final class Sweeper {

    private static final int CHECKS_PER_DEAD = 4;
    private static final int INSERTS_PER_CHECK = 8;

    /** Bounds a sweep for inserts, as a write may have to wait for it. */
    private static final int MOST_CHECKS_PER_INSERT = 8;

    /** The number of checks after which an earlier one has mostly faded from the dead ratio. */
    private static final double MEMORY = 1000;

    private static final int LARGEST_PROBE = 32;
    private static final int SMALLEST_PROBE = 4;
    private static final int LONGEST_INTERVAL_IN_TURNS = 1024;

    /** How far a run of dead members may prolong a sweep, so that the other indexes get theirs. */
    private static final int MOST_EXTRA_CHECKS = 50_000;

    private static final int PAGE = 200;

    private final Index index;
    private final IndexStore store;
    private final IdleBackoff backoff = new IdleBackoff(LONGEST_INTERVAL_IN_TURNS);
    private final AtomicBoolean insertedSinceTurn = new AtomicBoolean();
    private final AtomicInteger unsweptInserts = new AtomicInteger();

    /** The checks that are still to be made for the dead members which sweeps for inserts have found. */
    private final AtomicLong checksOwed = new AtomicLong();

    private double recentlyChecked;
    private volatile double deadRatio;

    /** Instances start at different shards. */
    private int shard;

    private KeyRange ahead = KeyRange.ALL;

    Sweeper(Index index, IndexStore store) {
        this.index = index;
        this.store = store;
        this.shard = ThreadLocalRandom.current().nextInt(index.shards().size());
    }

    /** Counts a member that has replaced none. Nothing else will remove it once its entity has expired. */
    void inserted() {
        insertedSinceTurn.setOpaque(true);
        unsweptInserts.incrementAndGet();
    }

    int unsweptInserts() {
        return unsweptInserts.get();
    }

    void sweepForInserts() {
        int inserts = unsweptInserts.getAndSet(0);
        long most = (long) MOST_CHECKS_PER_INSERT * inserts;
        int owed = (int) Math.min(most, checksOwed.getAndUpdate(checks -> Math.max(0, checks - most)));
        checksOwed.addAndGet((long) CHECKS_PER_DEAD * sweep(inserts / INSERTS_PER_CHECK + owed, 0));
    }

    /** Takes a turn in the background, unless it is backing off. Tells whether the index has gained or lost members. */
    boolean takeTurn() {
        boolean active = insertedSinceTurn.getAndSet(false);
        if (backoff.isDue() || active) {
            try {
                active |= sweep(Math.max(SMALLEST_PROBE, LARGEST_PROBE / backoff.interval()), MOST_EXTRA_CHECKS) > 0;
            } finally {
                backoff.ran(active);
            }
        }
        return active;
    }

    /** Checks the next members, and more for each dead one, but stops after one lap. Tells how many were dead. */
    int sweep(int checks, int mostExtra) {
        int checked = 0;
        int dead = 0;
        int shardsEnded = 0;
        while (shardsEnded <= index.shards().size() && !Thread.currentThread().isInterrupted()) {
            int count = Math.min(PAGE, checks + Math.min(CHECKS_PER_DEAD * dead, mostExtra) - checked);
            if (count <= 0) {
                break;
            }
            List<Member> members = next(count);
            int removed = store.removeDead(index, members);
            record(members.size(), removed);
            dead += removed;
            checked += Math.max(members.size(), 1);
            shardsEnded += members.size() < count ? 1 : 0;
        }
        return dead;
    }

    /** The share of dead members among those that were checked lately. */
    double deadRatio() {
        return deadRatio;
    }

    private synchronized void record(int checked, int dead) {
        double earlier = recentlyChecked * Math.exp(-Math.max(checked, 1) / MEMORY);
        recentlyChecked = earlier + checked;
        deadRatio = recentlyChecked == 0 ? 0 : (deadRatio * earlier + dead) / recentlyChecked;
    }

    /** Returns fewer members than were asked for at the end of a shard, and goes on with the next shard. */
    private synchronized List<Member> next(int count) {
        Map<byte[], List<KeyRange>> rest = Map.of(index.shards().get(shard), List.of(ahead));
        List<Member> members =
                store.ranges(index, rest, false, count).map(MemberPage::members).orElse(List.of());
        if (members.size() == count) {
            ahead = new KeyRange(SortKeys.after(members.get(count - 1).bytes()), ahead.to());
        } else {
            shard = (shard + 1) % index.shards().size();
            ahead = KeyRange.ALL;
        }
        return members;
    }
}
