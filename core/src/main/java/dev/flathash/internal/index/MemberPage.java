package dev.flathash.internal.index;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * The start of a range of an index, with no gap.
 *
 * @param isLast whether the range has no more
 */
public record MemberPage(List<Member> members, boolean isLast) {

    /** A shard that returned a full page may have more, so the merged page ends at the first such shard's end. */
    static MemberPage merge(List<List<Member>> shards, int asked, boolean descending) {
        Comparator<Member> ascending = (one, other) -> Arrays.compareUnsigned(one.bytes(), other.bytes());
        Comparator<Member> order = descending ? ascending.reversed() : ascending;
        List<Member> all = new ArrayList<>();
        shards.forEach(all::addAll);
        all.sort(order);
        return shards.stream()
                .filter(shard -> shard.size() == asked)
                .map(shard -> shard.get(asked - 1))
                .min(order)
                .map(last -> new MemberPage(all.subList(0, all.indexOf(last) + 1), false))
                .orElseGet(() -> new MemberPage(all, true));
    }
}
