package dev.flathash.internal.query;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import dev.flathash.internal.mapping.MappedProperty;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.data.repository.query.parser.Part;

/** Where a query looks. No entity matches in two branches. */
final class Plan<T> {

    private final QuerySource<T> source;
    private final Query<T> query;
    private final List<Branch.InIndex<T>> ordered = new ArrayList<>();
    private final List<Branch<T>> unordered = new ArrayList<>();

    Plan(QuerySource<T> source, Query<T> query) {
        this.source = source;
        this.query = query;
        if (query.matchesAll()) {
            planAllEntities();
        } else if (query.alternatives().size() == 1) {
            planOneSide(query.alternatives().get(0));
        } else {
            planOr();
        }
    }

    /** The branches that come first, one after the other, and give their matches in the query's order. */
    List<Branch.InIndex<T>> ordered() {
        return ordered;
    }

    /** The branches whose matches must all be read and sorted. */
    List<Branch<T>> unordered() {
        return unordered;
    }

    List<Branch<T>> branches() {
        return Stream.concat(ordered.stream(), unordered.stream()).toList();
    }

    /**
     * The index of the first order leaves out the entities whose value is null, so a second branch adds those at the
     * end. It also leaves out those with a computed default. They may stand anywhere, so then all entities are sorted.
     */
    private void planAllEntities() {
        Branch.InIndex<T> withValue = IndexChoice.ofOrder(source, query.orders())
                .filter(index -> index.property().declaredDefault() == null && !source.isNeverNull(index.property()))
                .map(index -> new Branch.InIndex<T>(index, List.of(KeyRange.ALL), meets(List.of())))
                .orElse(null);
        if (withValue != null && isInOrder(withValue, null)) {
            MappedProperty property = withValue.index().property();
            ordered.add(withValue);
            add(allEntities(isNull(property).and(withValue.test())), property);
        } else {
            add(allEntities(meets(List.of())), null);
        }
    }

    private Branch<T> allEntities(Predicate<Match<T>> test) {
        return IndexChoice.ofAll(source, query.orders())
                .<Branch<T>>map(index -> new Branch.InIndex<>(index, List.of(KeyRange.ALL), test))
                .orElseGet(() -> new Branch.Unindexed<>(source::scan, test));
    }

    private void planOneSide(List<Condition> side) {
        Branch<T> branch = branch(side, match -> true);
        if (branch instanceof Branch.InIndex<T> indexed
                && indexed.index().grouping() != null
                && !query.orders().isEmpty()) {
            planGroups(indexed, lookup(side));
        } else {
            add(branch, null);
        }
    }

    /**
     * The members of one group are in order, as those of a whole index are. But its null values stand first and must
     * come last, so an ascending query takes two branches.
     */
    private void planGroups(Branch.InIndex<T> branch, Lookup lookup) {
        Index index = branch.index();
        Object group = lookup.onlyGroup();
        if (group == null || !isInOrder(branch, requireNonNull(lookup.group()).property())) {
            unordered.add(branch);
        } else if (lookup.value() != null || query.descending() || source.isNeverNull(index.property())) {
            ordered.add(branch);
        } else {
            Predicate<Match<T>> isNull = isNull(index.property());
            KeyRange values = KeyRange.ALL.under(index.prefixOf(group));
            KeyRange nulls = KeyRange.of(index.nullKeyOf(group));
            ordered.add(
                    new Branch.InIndex<>(index, List.of(values), isNull.negate().and(branch.test())));
            ordered.add(new Branch.InIndex<>(index, List.of(nulls), isNull.and(branch.test())));
        }
    }

    /** An entity that meets several sides matches in the branch of the first. */
    private void planOr() {
        Predicate<Match<T>> meetsNoEarlierSide = match -> true;
        for (List<Condition> side : query.alternatives()) {
            unordered.add(branch(side, meetsNoEarlierSide));
            meetsNoEarlierSide = meetsNoEarlierSide.and(meets(side).negate());
        }
    }

    private void add(Branch<T> branch, @Nullable MappedProperty constant) {
        if (branch instanceof Branch.InIndex<T> indexed && isInOrder(indexed, constant)) {
            ordered.add(indexed);
        } else {
            unordered.add(branch);
        }
    }

    private Branch<T> branch(List<Condition> side, Predicate<Match<T>> meetsNoEarlierSide) {
        Predicate<Match<T>> test = meets(side).and(meetsNoEarlierSide);
        Optional<Condition> onIds = IndexChoice.ofIds(source, side);
        if (onIds.isPresent()) {
            List<Address> addresses = addressesInOrder(onIds.get().values());
            return new Branch.Unindexed<>(() -> source.readAll(addresses), test);
        }
        Lookup lookup = lookup(side);
        return new Branch.InIndex<>(lookup.index(), lookup.ranges(side), test);
    }

    private List<Address> addressesInOrder(List<Object> ids) {
        NavigableMap<byte[], Address> sorted = new TreeMap<>(Arrays::compareUnsigned);
        for (Object id : ids) {
            Arguments.addressOf(id, source.type())
                    .ifPresent(address -> sorted.put(source.ids().keyOf(address), address));
        }
        return List.copyOf((query.descending() ? sorted.descendingMap() : sorted).values());
    }

    /** Each side was checked to have an index. It can only have lost that to a null argument. */
    private Lookup lookup(List<Condition> side) {
        return IndexChoice.narrowest(source, side, query.orders())
                .orElseThrow(() -> Arguments.nullFor(comparedWithNull(side), source.model()));
    }

    private MappedProperty comparedWithNull(List<Condition> side) {
        return side.stream()
                .filter(condition -> condition.type() == Part.Type.IS_NULL)
                .map(Condition::property)
                .filter(property -> source.indexes().all().stream().anyMatch(index -> index.isMadeOf(property)))
                .findFirst()
                .orElse(source.model().id());
    }

    /** Tests the conditions of a side, and then the query's filter. */
    private Predicate<Match<T>> meets(List<Condition> side) {
        Predicate<Match<T>> all = match -> true;
        for (Condition condition : side) {
            Predicate<@Nullable Object> test = condition.test();
            all = all.and(match -> test.test(match.valueOf(condition.property())));
        }
        Predicate<T> filter = query.filter();
        return filter == null ? all : all.and(match -> filter.test(match.entity()));
    }

    private Predicate<Match<T>> isNull(MappedProperty property) {
        return match -> match.valueOf(property) == null;
    }

    /**
     * Tells whether the members of an index, read in one direction, are in the order that is asked for.
     *
     * @param constant a property that has the same value, or null, in each of the branch's matches
     */
    private boolean isInOrder(Branch.InIndex<T> branch, @Nullable MappedProperty constant) {
        if (query.orders().isEmpty()) {
            return true;
        }
        Index index = branch.index();
        Order byValue = new Order(index.property(), index.ignoresCase(), query.descending());
        Order byId = new Order(source.model().id(), false, query.descending());
        boolean oneValue = branch.onlyValue() != null;
        boolean valuesInOrder = oneValue || index.isOrdered();
        boolean idsInOrder = source.ids().areInValueOrder();
        List<Order> asked = query.orders().stream()
                .filter(order -> !order.property().equals(constant))
                .toList();
        if (asked.isEmpty()) {
            return idsInOrder && byValue.equals(byId);
        }
        return (asked.equals(List.of(byValue)) && valuesInOrder)
                || (asked.equals(List.of(byValue, byId)) && valuesInOrder && idsInOrder)
                || (asked.equals(List.of(byId)) && oneValue && idsInOrder);
    }
}
