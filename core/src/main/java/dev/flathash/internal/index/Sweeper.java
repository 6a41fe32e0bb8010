package dev.flathash.internal.index;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Walks round one index, and removes the members that their entities prove dead: those of entities that expired, were
 * evicted or were deleted from outside, and those that a crashed writer left.
 *
 * <p>In the background it probes a few members, and four more for each dead one. While it finds none and nothing is
 * inserted, its probes shrink and the pauses between them grow to minutes.
 */
final class Sweeper {

    static final int CHECKS_PER_DEAD = 4;

    private static final int LARGEST_PROBE = 32;
    private static final int SMALLEST_PROBE = 4;
    private static final int LONGEST_INTERVAL_IN_TURNS = 1024;

    /** How far a run of dead members may prolong a sweep, so that the other indexes get theirs. */
    private static final int MOST_EXTRA_CHECKS = 50_000;

    private static final int PAGE = 200;

    private final Index index;
    private final IndexStore store;
    private final IdleBackoff backoff = new IdleBackoff(LONGEST_INTERVAL_IN_TURNS);

    /** Instances start at different shards. */
    private int shard;

    private KeyRange ahead = KeyRange.ALL;

    Sweeper(Index index, IndexStore store) {
        this.index = index;
        this.store = store;
        this.shard = ThreadLocalRandom.current().nextInt(index.shards().size());
    }

    /** Takes a turn in the background, unless it is backing off. Tells whether the index has gained or lost members. */
    boolean takeTurn() {
        boolean active = index.statistics().takeInserted();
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
            index.statistics().checked(members.size(), removed);
            dead += removed;
            checked += Math.max(members.size(), 1);
            shardsEnded += members.size() < count ? 1 : 0;
        }
        return dead;
    }

    /** Fewer members than were asked for end a shard. */
    private synchronized List<Member> next(int count) {
        List<Member> members = store.ranges(
                        index, List.of(index.shards().get(shard)), key -> List.of(ahead), false, count)
                .map(shards -> shards.get(0))
                .orElse(List.of());
        if (members.size() == count) {
            ahead = new KeyRange(SortKeys.after(members.get(count - 1).bytes()), ahead.to());
        } else {
            shard = (shard + 1) % index.shards().size();
            ahead = KeyRange.ALL;
        }
        return members;
    }
}
