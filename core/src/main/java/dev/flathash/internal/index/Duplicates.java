package dev.flathash.internal.index;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.job.Run;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the entities that share the value of a unique index, because they were written without it. */
final class Duplicates {

    private final Index index;
    private final IndexStore store;

    private @Nullable Member previous;
    private long count;

    Duplicates(Index index, IndexStore store) {
        this.index = index;
        this.store = store;
    }

    /**
     * Takes the next members of a shard. Those of one value stand side by side, so only neighbours are compared. If it
     * throws, it can be given the same members again.
     */
    void report(List<Member> members, Run run) {
        Member first = previous;
        long found = 0;
        for (Member member : members) {
            if (first == null || !Arrays.equals(first.valueKey(), member.valueKey()) || !isHeld(first)) {
                first = member;
            } else if (!Arrays.equals(first.idKey(), member.idKey()) && isHeld(member)) {
                run.failed(
                        requireNonNull(member.address()).key(),
                        ("Another entity has the same value for %s, which is %s. Query by the value, and"
                                        + " change all but one.")
                                .formatted(index, index.uniqueness()));
                found++;
                first = member;
            }
        }
        previous = first;
        count += found;
    }

    /** The entities that have the value of another, not counting the first to have it. */
    long count() {
        return count;
    }

    private boolean isHeld(Member member) {
        Address address = member.address();
        return address != null && store.inspect(index, address).hasValueOf(member);
    }
}
