package dev.flathash.index;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import dev.flathash.contract.Application;
import dev.flathash.contract.ForwardingBackend;
import dev.flathash.internal.store.ScanPlan;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Slice;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.support.WindowIterator;

/** Pages by number, and the queries for all entities. Each result is compared with a sorted list. */
class QueryPagesTest extends IndexContract {

    interface Row {
        long id();

        LocalDate due();

        String name();
    }

    @HashEntity("listed")
    record Listed(
            @Id @HashIndex(value = HashIndex.Kind.ORDERED, shards = 2)
            long id,

            @HashIndex(value = HashIndex.Kind.ORDERED, shards = 2)
            LocalDate due,

            @HashIndex(shards = 2) long list,
            String name)
            implements Row {}

    @HashEntity("scanned")
    record Scanned(
            @Id long id,

            @HashIndex(value = HashIndex.Kind.ORDERED, shards = 2)
            LocalDate due,

            String name) implements Row {}

    interface Lists {
        List<Listed> findAllByOrderByDueAsc();

        Stream<Listed> streamAllByOrderByDueAsc();

        Window<Listed> findAllBy(Sort sort, ScrollPosition position, Limit limit);

        Page<Listed> findByListIn(List<Long> lists, Pageable page);

        Page<Listed> findByListOrDueIsNotNull(long list, Pageable page);

        Page<Listed> findTop5ByOrderById(Pageable page);

        Slice<Listed> findByList(long list, Pageable page);
    }

    interface Scans {
        List<Scanned> findAllByOrderByDueAsc();

        Stream<Scanned> streamAll();

        List<Scanned> findByIdGreaterThan(long id);
    }

    private static final Comparator<Row> BY_ID = comparing(Row::id);
    private static final Comparator<Row> BY_DUE =
            comparing(Row::due, nullsLast(naturalOrder())).thenComparing(BY_ID);
    private static final Comparator<Row> BY_NAME = comparing(Row::name).thenComparing(BY_ID);

    private static final Map<Sort, Comparator<Row>> ORDERS = Map.of(
            Sort.by("id").descending(),
            BY_ID.reversed(),
            Sort.by("due"),
            BY_DUE,
            Sort.by("due").descending(),
            comparing(Row::due, nullsLast(reverseOrder())).thenComparing(BY_ID.reversed()),
            Sort.by("due", "id"),
            BY_DUE,
            Sort.by("due", "name"),
            comparing(Row::due, nullsLast(naturalOrder())).thenComparing(BY_NAME),
            Sort.by("name"),
            BY_NAME);

    private final Random random = new Random(1);

    @Test
    void allComeInEachOrderWithNullsLastByAnIndexOnTheId() {
        List<Listed> all = listed();
        HashQuery<Listed> every = queries(Listed.class).all();
        Lists lists = derived(Lists.class, Listed.class);

        assertThat(every.list()).isEqualTo(all);
        assertThat(lists.findAllByOrderByDueAsc()).isEqualTo(sorted(all, BY_DUE));
        assertThat(lists.streamAllByOrderByDueAsc()).containsExactlyElementsOf(sorted(all, BY_DUE));
        assertPages(all, every::page);
        ORDERS.forEach((sort, order) -> assertThat(
                        WindowIterator.<Listed>of(position -> lists.findAllBy(sort, position, Limit.of(4)))
                                .startingAt(ScrollPosition.keyset()))
                .toIterable()
                .containsExactlyElementsOf(sorted(all, order)));
    }

    @Test
    void withoutThatIndexAllAreFoundByAScanThatCountsEachOnce() {
        instance = start(new Application(new ForwardingBackend(store.backend()) {
            @Override
            public ScanPlan planScan() {
                ScanPlan once = super.planScan();
                return new ScanPlan(
                        Stream.concat(once.masters().stream(), once.masters().stream())
                                .toList(),
                        once.verification());
            }
        }));
        List<Scanned> all = scanned();
        HashQuery<Scanned> every = queries(Scanned.class).all();

        assertThat(every.count()).isEqualTo(23);
        assertThat(every.list()).isEqualTo(all);
        assertThat(derived(Scans.class, Scanned.class).streamAll()).containsExactlyInAnyOrderElementsOf(all);
        assertPages(all, every::page);
        assertThat(every.delete()).isEqualTo(23);
        assertThat(store.keys()).allMatch(key -> key.startsWith("{index:"));
    }

    @Test
    void aDerivedQueryThatWouldHaveToScanNamesTheIndexThatItNeeds() {
        Scans scans = derived(Scans.class, Scanned.class);

        assertThatThrownBy(scans::findAllByOrderByDueAsc)
                .hasMessageContainingAll("due is null", "Annotate Scanned.id with @HashIndex(ORDERED)", "IsNotNull");
        assertThatThrownBy(() -> scans.findByIdGreaterThan(1))
                .hasMessageContaining("Annotate Scanned.id with @HashIndex(ORDERED)");
    }

    @Test
    void pagesOfConditionsHaveExactTotals() {
        List<Listed> all = listed();
        Lists lists = derived(Lists.class, Listed.class);
        HashQuery<Listed> filtered = instance.hashes()
                .repository(Listed.class)
                .where(Listed::list)
                .isEqualTo(1L)
                .filter(row -> row.id() != 4);

        assertPages(
                all.stream().filter(row -> row.list() < 2).toList(), page -> lists.findByListIn(List.of(1L, 0L), page));
        assertPages(
                all.stream().filter(row -> row.list() == 1 || row.due() != null).toList(),
                page -> lists.findByListOrDueIsNotNull(1, page));
        assertPages(all.stream().filter(row -> row.list() == 1 && row.id() != 4).toList(), filtered::page);
        assertThat(filtered.page(Pageable.unpaged()).getContent()).isEqualTo(filtered.list());
        assertThat(lists.findTop5ByOrderById(PageRequest.of(0, 3)).getTotalElements())
                .isEqualTo(5);
        assertThat(lists.findTop5ByOrderById(PageRequest.of(1, 3))).containsExactlyElementsOf(all.subList(3, 5));
    }

    @Test
    void aSliceTellsWhetherMoreFollowAndDoesNotCount() {
        listed();
        Lists lists = derived(Lists.class, Listed.class);

        assertThat(lists.findByList(0, PageRequest.of(0, 4)).hasNext()).isTrue();
        Slice<Listed> last = lists.findByList(0, PageRequest.of(1, 4));
        assertThat(last.getContent()).map(Listed::id).containsExactly(12L, 15L, 18L, 21L);
        assertThat(last.hasNext()).isFalse();
        assertThat(backend.tripsOf(() -> lists.findByList(0, PageRequest.of(0, 2))))
                .map(List::size)
                .containsExactly(1, 3);
    }

    @Test
    void aLatePageIsFoundUpToTheLimitOfTheOffset() {
        List<Scanned> all = scanned();
        HashQuery<Scanned> every = queries(Scanned.class).all();

        assertThat(every.page(PageRequest.of(10, 2, Sort.by("name"))))
                .containsExactlyElementsOf(sorted(all, BY_NAME).subList(20, 22));
        assertThat(every.page(PageRequest.of(10_000, 10)).getTotalElements()).isEqualTo(23);
        assertThatThrownBy(() -> every.page(PageRequest.of(10_001, 10)))
                .isInstanceOf(InvalidDataAccessApiUsageException.class)
                .hasMessageContainingAll("100,000", "Scroll");
    }

    private static <R extends Row> void assertPages(List<R> all, Function<Pageable, Page<R>> query) {
        ORDERS.forEach((sort, order) -> {
            List<R> paged = new ArrayList<>();
            for (int number = 0; number <= all.size() / 6 + 1; number++) {
                Page<R> page = query.apply(PageRequest.of(number, 6, sort));
                assertThat(page.getTotalElements()).as("%s", sort).isEqualTo(all.size());
                paged.addAll(page.getContent());
            }
            assertThat(paged).as("%s", sort).isEqualTo(sorted(all, order));
        });
    }

    private static <R extends Row> List<R> sorted(List<R> all, Comparator<Row> order) {
        return all.stream().sorted(order).toList();
    }

    private List<Listed> listed() {
        HashRepository<Listed> repository = instance.hashes().repository(Listed.class);
        return repository.saveAll(LongStream.range(0, 23)
                .mapToObj(id -> new Listed(id, due(), id % 3, name()))
                .toList());
    }

    private List<Scanned> scanned() {
        HashRepository<Scanned> repository = instance.hashes().repository(Scanned.class);
        return repository.saveAll(LongStream.range(0, 23)
                .mapToObj(id -> new Scanned(id, due(), name()))
                .toList());
    }

    private LocalDate due() {
        return random.nextInt(5) < 2 ? null : LocalDate.ofEpochDay(random.nextInt(5));
    }

    private String name() {
        return "name" + random.nextInt(5);
    }
}
