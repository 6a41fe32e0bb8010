package dev.flathash.internal.query;

import static java.util.Objects.requireNonNull;

import dev.flathash.HashIndex;
import dev.flathash.internal.index.Grouping;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.data.repository.query.parser.Part;
import org.springframework.util.Assert;

/**
 * One way in which an index can give the candidates for some conditions.
 *
 * @param value the condition on the indexed property, or null to read whole groups
 * @param group the equality that names the groups, if the index is within any
 */
record Lookup(
        Index index, @Nullable Condition value, @Nullable Condition group) {

    private static final int MAX_PAIRS = 100_000;

    static List<Lookup> all(Index index, List<Condition> conditions) {
        List<Condition> served = new ArrayList<>(conditions);
        served.removeIf(each -> !each.isServedBy(index));
        Grouping grouping = index.grouping();
        List<Lookup> all = new ArrayList<>();
        if (grouping == null) {
            served.forEach(value -> all.add(new Lookup(index, value, null)));
            return all;
        }
        for (Condition group : conditions) {
            if (group.namesGroupsOf(grouping)) {
                served.forEach(value -> all.add(new Lookup(index, value, group)));
                if (served.isEmpty() && index.hasWholeGroups()) {
                    all.add(new Lookup(index, null, group));
                }
            }
        }
        return all;
    }

    /** Ranks it by how much it is likely to read. */
    Breadth breadth(List<Order> orders) {
        boolean many =
                (value != null && value.type() == Part.Type.IN) || (group != null && group.type() == Part.Type.IN);
        if (index.kind() == HashIndex.Kind.UNIQUE) {
            return many ? Breadth.UNIQUE_VALUES : Breadth.UNIQUE_VALUE;
        }
        boolean all = value == null || value.type() == Part.Type.IS_NOT_NULL;
        if (group == null) {
            if (requireNonNull(value).isEquality()) {
                return many ? Breadth.VALUES : Breadth.VALUE;
            }
            return all ? Breadth.ALL : Breadth.RANGE;
        }
        if (value == null && (orders.isEmpty() || !orders.get(0).property().equals(index.property()))) {
            return many ? Breadth.GROUPS : Breadth.GROUP;
        }
        if (group.type() == Part.Type.IN) {
            return Breadth.PARTS_OF_GROUPS;
        }
        return all ? Breadth.GROUP_IN_ORDER : Breadth.PART_OF_GROUP;
    }

    /** Whether it reads listed values, and not a range or whole groups. */
    boolean isEquality() {
        return value != null && value.isEquality();
    }

    /** A range for each listed value, or else the one that all conditions allow. Each group gets its own. */
    List<KeyRange> ranges(List<Condition> conditions) {
        List<KeyRange> ranges = rangesOfValues(conditions);
        if (group == null) {
            return ranges;
        }
        NavigableMap<byte[], Object> groups = byKey(group, index::prefixOf);
        Assert.isTrue(
                (long) groups.size() * ranges.size() <= MAX_PAIRS,
                () -> "A query takes at most 100,000 pairs of a group and a value for " + index);
        return groups.entrySet().stream()
                .flatMap(each -> ranges.stream()
                        .map(range -> range.under(each.getKey()))
                        .map(range -> value == null ? range.downTo(index.nullKeyOf(each.getValue())) : range))
                .toList();
    }

    /** The group, if exactly one is named. */
    @Nullable
    Object onlyGroup() {
        return group != null && group.values().size() == 1 ? group.values().get(0) : null;
    }

    private List<KeyRange> rangesOfValues(List<Condition> conditions) {
        if (value != null && value.isEquality()) {
            return byKey(value, index::keyOf).keySet().stream()
                    .map(KeyRange::of)
                    .toList();
        }
        KeyRange range = KeyRange.ALL;
        for (Condition condition : conditions) {
            range = condition.isServedBy(index) ? condition.narrow(range, index::keyOf) : range;
        }
        return List.of(range);
    }

    private static NavigableMap<byte[], Object> byKey(Condition equality, Function<Object, byte[]> keyOf) {
        NavigableMap<byte[], Object> sorted = new TreeMap<>(Arrays::compareUnsigned);
        equality.values().forEach(each -> sorted.put(keyOf.apply(each), each));
        return sorted;
    }

    /** From the narrowest to the widest. */
    enum Breadth {
        UNIQUE_VALUE,
        UNIQUE_VALUES,
        PART_OF_GROUP,
        GROUP_IN_ORDER,
        VALUE,
        GROUP,
        PARTS_OF_GROUPS,
        VALUES,
        GROUPS,
        RANGE,
        ALL
    }
}
