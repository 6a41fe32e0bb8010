package dev.flathash.internal.query;

import static java.util.Objects.requireNonNull;

import dev.flathash.internal.entity.Address;
import dev.flathash.internal.index.Index;
import dev.flathash.internal.index.KeyRange;
import dev.flathash.internal.index.Member;
import dev.flathash.internal.index.MemberPage;
import dev.flathash.internal.mapping.MappedProperty;
import dev.flathash.internal.query.Branch.Page;
import dev.flathash.internal.store.Batches;
import dev.flathash.internal.store.HashStore;
import dev.flathash.internal.text.Utf8;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Follows a branch through its index. Each page takes two round trips: one for members, one for their entities.
 * Only a page that meets dead members takes more, to remove them.
 *
 * <p>A member only says where to look. An entity belongs to the page that covers the position of its current value. If
 * that lies ahead, a later page will find it, since a write adds the new member first. If it lies behind, the entity
 * was either in an earlier page or has just moved there. It is returned as {@linkplain Page#passed passed}.
 */
final class IndexCursor<T> implements Iterator<Page<T>> {

    private static final int GROWTH = 4;
    private static final int MAX_VALUES = 5000;
    private static final int MAX_MEMBERS = 16_000;
    private static final int MAX_READS = 100;

    private final QuerySource<T> source;
    private final Branch.InIndex<T> branch;
    private final Index index;
    private final boolean descending;

    /** The ranges, in the direction of reading. */
    private final List<KeyRange> ranges;

    /** All of the index that lies ahead of the cursor. */
    private KeyRange rest;

    private int pageSize;
    private boolean ended;

    /** How many members to ask for after a page that one crowded shard has cut short. Otherwise zero. */
    private int membersIfCrowded;

    /** Whether the last page has removed more dead members than it has found entities. */
    private boolean mostlyDead;

    /**
     * Starts a cursor. Each page is larger than the last, since a caller that needs another page has met filters or
     * dead members, or wants every match.
     *
     * @param after the position to start after, or null for the start
     */
    IndexCursor(
            QuerySource<T> source, Branch.InIndex<T> branch, boolean descending, byte @Nullable [] after, long size) {
        source.operations().requireAllInHashes();
        this.source = source;
        this.branch = branch;
        this.index = branch.index();
        this.descending = descending;
        this.ranges = new ArrayList<>(branch.ranges());
        if (descending) {
            Collections.reverse(ranges);
        }
        this.rest = after == null ? KeyRange.ALL : ahead(KeyRange.ALL, after, false);
        this.pageSize = (int) Math.min(size, HashStore.BATCH);
        this.ended = ranges.isEmpty();
    }

    @Override
    public boolean hasNext() {
        return !ended;
    }

    @Override
    public Page<T> next() {
        return readPage(
                addresses ->
                        addresses.isEmpty() ? List.of() : source.read(addresses).next(),
                HashStore.BATCH);
    }

    /**
     * Reads a page again, and larger, while it has too few matches and another reading could find more. Going on to the
     * next page would miss an entity that has moved into this one meanwhile, as a player does who gains points.
     */
    Page<T> nextWithAtLeast(long wanted) {
        KeyRange start = rest;
        for (int reads = 1; ; reads++) {
            int size = pageSize;
            int members = membersToAsk();
            Page<T> page = next();
            boolean mayFindMore = pageSize > size || membersIfCrowded > members || mostlyDead;
            if (page.matches().size() >= wanted || ended || !mayFindMore || reads == MAX_READS) {
                return page;
            }
            rest = start;
        }
    }

    /** Counts the rest. It reads only the indexed property, if the query tests no other. */
    long count(Query<T> query) {
        boolean indexDecides = query.filter() == null
                && query.properties().allMatch(index.property()::equals)
                && source.type().evictable().isEmpty();
        long fitting = Batches.MAX_BYTES / source.type().scope().rules().longestValue();
        int largest = (int) Math.max(1, Math.min(fitting, MAX_VALUES));
        pageSize = Math.min(pageSize, largest);
        long count = 0;
        while (hasNext()) {
            Page<T> page = indexDecides ? readPage(this::readIndexed, largest) : next();
            count += page.matches().size();
        }
        return count;
    }

    /** {@code reading} may stop early, as large entities may not fit in one page. The page then ends there. */
    private Page<T> readPage(Function<List<Address>, List<@Nullable Match<T>>> reading, int largest) {
        List<KeyRange> asked = ranges.stream()
                .map(range -> range.within(rest))
                .filter(range -> !range.isEmpty())
                .limit(HashStore.BATCH)
                .toList();
        MemberPage page = source.reader().members(index, asked, descending, membersToAsk());
        List<Candidate> candidates = candidates(page);
        boolean crowded = !page.isLast() && 2 * candidates.size() < pageSize;
        membersIfCrowded = crowded ? Math.min(GROWTH * membersToAsk(), MAX_MEMBERS) : 0;
        List<Address> addresses =
                candidates.stream().limit(pageSize).map(Candidate::address).toList();
        source.operations().refreshHashes(addresses);
        List<@Nullable Match<T>> read = reading.apply(addresses);

        KeyRange before = rest;
        if (read.size() < candidates.size()) {
            rest = ahead(rest, candidates.get(read.size()).members().get(0).position(), true);
        } else if (!page.isLast()) {
            rest = ahead(rest, page.members().get(page.members().size() - 1).position(), false);
        } else if (asked.size() == HashStore.BATCH) {
            rest = rest.past(asked.get(asked.size() - 1), descending);
        } else {
            ended = true;
        }
        pageSize = Math.min(read.size() < addresses.size() ? read.size() + 1 : GROWTH * pageSize, largest);
        return place(candidates, read, before);
    }

    private int membersToAsk() {
        return Math.max(pageSize, membersIfCrowded);
    }

    /** The entities of a page and one more, each once: while an entity changes, it has two members. */
    private List<Candidate> candidates(MemberPage page) {
        Map<ByteBuffer, Candidate> byKey =
                new LinkedHashMap<>(2 * page.members().size());
        for (int i = 0; i < page.members().size() && byKey.size() <= pageSize; i++) {
            Member member = page.members().get(i);
            Address address = member.address();
            if (address != null) {
                byKey.computeIfAbsent(ByteBuffer.wrap(address.key()), key -> new Candidate(address, new ArrayList<>(1)))
                        .members()
                        .add(member);
            }
        }
        return List.copyOf(byKey.values());
    }

    /** Places each match by its current value, and removes the members that no longer fit their entity. */
    private Page<T> place(List<Candidate> candidates, List<@Nullable Match<T>> read, KeyRange before) {
        List<Map.Entry<byte[], Match<T>>> placed = new ArrayList<>(read.size());
        List<Match<T>> passed = new ArrayList<>();
        List<Member> suspects = new ArrayList<>();
        for (int i = 0; i < read.size(); i++) {
            Match<T> match = read.get(i);
            byte[] held = match == null ? null : index.keyAmong(match.values());
            if (match == null || held == null) {
                suspects.addAll(candidates.get(i).members());
                continue;
            }
            byte[] position = Utf8.join(held, index.ids().keyOf(match.address()));
            for (Member member : candidates.get(i).members()) {
                if (!Arrays.equals(member.position(), position)) {
                    suspects.add(member);
                }
            }
            if (!branch.test().test(match) || (!ended && rest.contains(position))) {
                continue;
            }
            if (before.contains(position)) {
                placed.add(Map.entry(position, match));
            } else {
                passed.add(match);
            }
        }
        mostlyDead = source.reader().removeDead(index, suspects)
                > read.stream().filter(Objects::nonNull).count();
        Comparator<byte[]> ascending = Arrays::compareUnsigned;
        placed.sort(Map.Entry.comparingByKey(descending ? ascending.reversed() : ascending));
        return new Page<>(placed.stream().map(Map.Entry::getValue).toList(), passed);
    }

    /** Reads only the indexed field. An entity whose field is missing or has overflowed is read whole. */
    private List<@Nullable Match<T>> readIndexed(List<Address> addresses) {
        MappedProperty property = index.property();
        List<@Nullable Object> held = source.reader().values(index, addresses);
        Map<Address, Integer> readWhole = new HashMap<>();
        for (int i = 0; i < addresses.size(); i++) {
            if (held.get(i) == null) {
                readWhole.put(addresses.get(i), i);
            }
        }
        source.readAll(List.copyOf(readWhole.keySet()))
                .forEachRemaining(wholes -> wholes.forEach(
                        whole -> held.set(requireNonNull(readWhole.get(whole.address())), whole.valueOf(property))));
        List<@Nullable Match<T>> read = new ArrayList<>(addresses.size());
        for (int i = 0; i < addresses.size(); i++) {
            @Nullable Object[] values = new @Nullable Object[property.index() + 1];
            values[property.index()] = held.get(i);
            read.add(new Match<>(addresses.get(i), values, null, null));
        }
        return read;
    }

    private KeyRange ahead(KeyRange range, byte[] position, boolean inclusive) {
        return descending ? range.below(position, inclusive) : range.above(position, inclusive);
    }

    private record Candidate(Address address, List<Member> members) {}
}
