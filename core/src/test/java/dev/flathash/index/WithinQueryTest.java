package dev.flathash.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.flathash.HashEntity;
import dev.flathash.HashIndex;
import dev.flathash.HashIndex.Kind;
import dev.flathash.HashQuery;
import dev.flathash.HashRepository;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageRequest;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.support.WindowIterator;

/** Queries that an index within a group answers. */
class WithinQueryTest extends IndexContract {

    @HashEntity("order")
    record Order(
            @Id long id,
            long customerId,

            @HashIndex(value = Kind.ORDERED, within = "customerId")
            Instant placed,

            @HashIndex(value = Kind.UNIQUE, within = "customerId")
            String reference) {}

    interface Orders {
        List<Order> findTop20ByCustomerIdOrderByPlacedDesc(long customerId);

        Optional<Order> findByCustomerIdAndReference(long customerId, String reference);

        Page<Order> findByCustomerId(Long customerId, Pageable page);

        Window<Order> findByCustomerId(long customerId, ScrollPosition position, Limit limit, Sort sort);

        Window<Order> findByCustomerIdIn(List<Long> customerIds, ScrollPosition position, Limit limit);

        List<Order> findByCustomerIdInOrderByPlaced(List<Long> customerIds);

        List<Order> findByPlacedAfterAndCustomerIdOrderByPlaced(Instant after, long customerId);

        List<Order> findByCustomerIdAndPlacedIsNull(long customerId);

        List<Order> findByCustomerIdOrCustomerIdAndReference(long first, long second, String reference);

        long countByCustomerIdInAndReferenceIn(List<Long> customerIds, List<String> references);

        long deleteByCustomerId(long customerId);
    }

    @HashEntity("file")
    record File(
            @Id @HashIndex(value = Kind.ORDERED, within = "folder", shards = 2)
            long id,

            @HashIndex(ignoreCase = true, shards = 2) String folder,

            @HashIndex(value = Kind.ORDERED, within = "folder", ignoreCase = true, shards = 2)
            String name) {}

    interface Files {
        List<File> findTop2ByFolderOrderByIdDesc(String folder);

        List<File> findAllByOrderById();

        List<File> findByName(String name);
    }

    private final List<Order> all = new ArrayList<>();

    private HashRepository<Order> orders() {
        return instance.hashes().repository(Order.class);
    }

    /** Three customers, of which the last has the highest key. Times tie, and some are null. */
    private Orders someOrders() {
        Random random = new Random(1);
        for (long id = 0; id < 45; id++) {
            Instant placed = random.nextInt(4) == 0 ? null : Instant.ofEpochSecond(random.nextInt(6));
            all.add(new Order(id, id % 3 == 2 ? Long.MAX_VALUE : id % 3, placed, "r" + id / 3));
        }
        orders().saveAll(all);
        return derived(Orders.class, Order.class);
    }

    private List<Order> byTime(boolean descending, Predicate<Order> test) {
        Comparator<Instant> times = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
        return all.stream()
                .filter(test)
                .sorted(Comparator.comparing(Order::placed, Comparator.nullsLast(times))
                        .thenComparing(order -> descending ? -order.id() : order.id()))
                .toList();
    }

    @Test
    void theNewestOfAGroupTakeTwoRoundTripsAndNoOthersAreRead() {
        HashRepository<Order> orders = orders();
        orders.saveAll(LongStream.range(0, 300)
                .mapToObj(id -> new Order(id, id < 295 ? 7 : 8, Instant.ofEpochSecond(id), "r" + id))
                .toList());
        Orders derived = derived(Orders.class, Order.class);

        HashQuery<Order> newest = orders.where(Order::placed).within(7L).any().descending();
        assertThat(newest.slice(PageRequest.of(0, 20)))
                .containsExactlyElementsOf(derived.findTop20ByCustomerIdOrderByPlacedDesc(7))
                .map(Order::id)
                .hasSize(20)
                .startsWith(294L, 293L);

        assertThat(backend.tripsOf(() -> derived.findTop20ByCustomerIdOrderByPlacedDesc(7)))
                .map(List::size)
                .containsExactly(1, 20);
        assertThat(backend.tripsOf(() -> derived.findTop20ByCustomerIdOrderByPlacedDesc(8)))
                .map(List::size)
                .containsExactly(1, 5);
        assertThat(backend.tripsOf(() -> derived.findByCustomerIdAndReference(7, "r9")))
                .map(List::size)
                .containsExactly(1, 1);
    }

    @Test
    void pagesAndWindowsHaveTheWholeGroupWithNullsLast() {
        Orders orders = someOrders();
        for (long customer : List.of(1L, Long.MAX_VALUE)) {
            for (Sort.Direction direction : Sort.Direction.values()) {
                Sort sort = Sort.by(direction, "placed");
                List<Order> expected = byTime(direction.isDescending(), order -> order.customerId() == customer);
                assertThat(expected).last().extracting(Order::placed).isNull();

                assertThat(WindowIterator.<Order>of(at -> orders.findByCustomerId(customer, at, Limit.of(1), sort))
                                .startingAt(ScrollPosition.keyset()))
                        .toIterable()
                        .containsExactlyElementsOf(expected);
                for (int number = 0; number < 3; number++) {
                    Page<Order> page = orders.findByCustomerId(customer, PageRequest.of(number, 5, sort));
                    assertThat(page).containsExactlyElementsOf(expected.subList(5 * number, 5 * number + 5));
                    assertThat(page.getTotalElements()).isEqualTo(15);
                }
            }
        }
        assertThat(orders.findByCustomerId(1L, PageRequest.of(0, 3, Sort.by("id"))))
                .map(Order::id)
                .containsExactly(1L, 4L, 7L);
    }

    @Test
    void derivedMethodsCombineTheGroupWithOtherConditions() {
        Orders orders = someOrders();
        Instant after = Instant.ofEpochSecond(2);
        List<Long> many = LongStream.range(-1500, 2).boxed().toList();

        assertThat(orders.findByCustomerIdAndReference(1, "r2")).contains(all.get(7));
        assertThat(orders.findByPlacedAfterAndCustomerIdOrderByPlaced(after, 0))
                .isNotEmpty()
                .isEqualTo(byTime(
                        false,
                        o -> o.customerId() == 0
                                && o.placed() != null
                                && o.placed().isAfter(after)));
        assertThat(orders.findByCustomerIdAndPlacedIsNull(1))
                .isEqualTo(byTime(false, o -> o.customerId() == 1 && o.placed() == null));
        assertThat(orders.findByCustomerIdInOrderByPlaced(many)).isEqualTo(byTime(false, o -> o.customerId() < 2));
        assertThat(WindowIterator.<Order>of(at -> orders.findByCustomerIdIn(List.of(0L, 1L), at, Limit.of(4)))
                        .startingAt(ScrollPosition.keyset()))
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(byTime(false, o -> o.customerId() < 2));
        assertThat(orders.findByCustomerIdOrCustomerIdAndReference(0, 1, "r0")).hasSize(16);
        assertThat(orders.countByCustomerIdInAndReferenceIn(List.of(0L, 1L, 5L), List.of("r0", "r1", "none")))
                .isEqualTo(4);
        assertThat(orders.deleteByCustomerId(1)).isEqualTo(15);
        assertThat(members("placed.customerId")).isEqualTo(30);
    }

    @Test
    void aGroupIsComparedAsItsOwnIndexComparesItAndMayBeLong() {
        HashRepository<File> files = built(File.class);
        String deep = "d".repeat(60);
        files.saveAll(List.of(
                new File(1, "Docs", "b"),
                new File(2, "docs", "Ab"),
                new File(3, "DOCS", "aa"),
                new File(4, "doc", "sa"),
                new File(5, deep, "a"),
                new File(6, deep + "x", "a"),
                new File(7, "", "")));

        assertThat(files.where(File::name).within("docs").any().list())
                .map(File::id)
                .containsExactly(3L, 2L, 1L);
        assertThat(files.where(File::name).within("docs").startingWith("A").list())
                .map(File::id)
                .containsExactly(3L, 2L);
        assertThat(files.where(File::name).within(deep).atMost("z").list())
                .map(File::id)
                .containsExactly(5L);
        assertThat(files.where(File::name).within("").startingWith("").count()).isOne();
        assertThat(files.where(File::id).within("doc").isEqualTo(1L).list()).isEmpty();

        files.update(4, u -> u.set(File::folder).to("docs"));
        Files derived = derived(Files.class, File.class);
        assertThat(derived.findTop2ByFolderOrderByIdDesc("docs")).map(File::id).containsExactly(4L, 3L);
        assertThat(backend.tripsOf(() -> derived.findTop2ByFolderOrderByIdDesc("docs")))
                .map(List::size)
                .containsExactly(1, 2);
        assertThat(queries(File.class).all().page(Pageable.unpaged(Sort.by("name"))))
                .hasSize(7);
    }

    @Test
    void aQueryMustNameItsGroup() {
        HashRepository<Order> orders = orders();
        Orders derived = derived(Orders.class, Order.class);
        List<Long> many = LongStream.range(0, 400).boxed().toList();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.where(Order::placed).any())
                .withMessageContaining("Order.placed is indexed within customerId");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.where(Order::placed).within("7"))
                .withMessageContaining("Order.customerId is a long");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.where(Order::reference).within(7).any())
                .withMessageContaining("equality only");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.where(Order::id).within(7))
                .withMessageContaining("no index within a group");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> derived.findByCustomerId(null, Pageable.unpaged()))
                .withMessageContaining("Order.customerId with null");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> derived.countByCustomerIdInAndReferenceIn(
                        many, many.stream().map(String::valueOf).toList()))
                .withMessageContaining("100,000 pairs");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> derived(Files.class, File.class).findByName("a"))
                .withMessageContaining("File.name is within folder");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> derived(Files.class, File.class).findAllByOrderById())
                .withMessageContaining("File.id is within folder");
    }
}
