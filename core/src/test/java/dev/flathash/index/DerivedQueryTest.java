package dev.flathash.index;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.flathash.internal.entity.Queries;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.dao.IncorrectResultSizeDataAccessException;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Sort;
import org.springframework.data.domain.Window;
import org.springframework.data.repository.query.ParametersSource;

class DerivedQueryTest extends IndexContract {

    interface Customers {
        Optional<Customer> findByEmail(String email);

        Customer getByShopId(int shopId);

        List<Customer> findByShopIdAndPointsGreaterThan(long shopId, long points);

        List<Customer> findByPointsGreaterThanAndPointsLessThan(long low, long high);

        List<Customer> findByShopIdAndNameIgnoreCase(long shopId, String name);

        List<Customer> findTop2ByOrderByPointsDesc();

        Optional<Customer> findFirstByShopIdOrderByPointsDesc(long shopId);

        Stream<Customer> streamByShopId(long shopId, Sort sort, Limit limit);

        Window<Customer> findByPointsBetween(long low, long high, ScrollPosition position, Limit limit);

        Window<Customer> findByShopIdOrderByNameDesc(long shopId, ScrollPosition position, Limit limit);

        boolean existsByEmail(String email);

        int countByPointsLessThanEqual(long points);

        long deleteByShopIdAndName(long shopId, String name);

        List<Customer> findAll();

        long count();

        void deleteAll();
    }

    interface Refused {
        List<Customer> findByName(String name);

        List<Customer> findByShopIdGreaterThan(long shopId);

        List<Customer> findByShopIdOrName(long shopId, String name);

        List<Customer> findByShopIdAndNameMatches(long shopId, String regex);

        List<Customer> findByShopIdAndPointsContaining(long shopId, long points);

        List<Customer> findByShopIdIn(long shopId);

        List<Customer> findByPointsIn(List<String> points);

        List<Customer> findByEmailStartingWith(String prefix);

        List<Customer> findByEmailLike(String pattern);

        Page<Customer> findByShopId(long shopId);

        List<Customer> queryByShopId(long shopId, Pageable page, Sort sort);

        List<Customer> findByPoints(String points);

        List<Customer> findByPointsBetween(long low);

        long findByEmail(String email);

        List<Customer> findByColour(String colour);

        Window<Customer> readByShopId(long shopId);

        long deleteTop3ByShopId(long shopId);

        void frobnicate();
    }

    private Queries<Customer> queries;
    private Customers derived;

    @BeforeEach
    void fill() {
        customers()
                .saveAll(List.of(
                        new Customer(1, "Ada@example.com", 1, 30, "Ada"),
                        new Customer(2, null, 1, 10, null),
                        new Customer(3, "cy@example.com", 1, 20, "Cy"),
                        new Customer(4, "di@example.com", 2, 40, "Ada")));
        queries = queries(Customer.class);
        derived = derived(Customers.class, Customer.class);
    }

    @Test
    void oneConditionUsesAnIndexAndTheOthersFilter() {
        assertThat(derived.findByEmail("ada@EXAMPLE.com")).map(Customer::id).contains(1L);
        assertThat(ids(derived.findByShopIdAndPointsGreaterThan(1, 10))).containsExactly(1L, 3L);
        assertThat(ids(derived.findByPointsGreaterThanAndPointsLessThan(10, 40)))
                .containsExactly(3L, 1L);
        assertThat(ids(derived.findByShopIdAndNameIgnoreCase(1, "ADA"))).containsExactly(1L);
        assertThat(derived.existsByEmail("cy@example.com")).isTrue();
        assertThat(derived.existsByEmail("bo@example.com")).isFalse();
        assertThat(derived.countByPointsLessThanEqual(20)).isEqualTo(2);
    }

    @Test
    void aSingleResultMustBeSingle() {
        assertThat(derived.getByShopId(2).id()).isEqualTo(4);
        assertThat(derived.getByShopId(3)).isNull();
        assertThatThrownBy(() -> derived.getByShopId(1)).isInstanceOf(IncorrectResultSizeDataAccessException.class);
        assertThat(derived.findFirstByShopIdOrderByPointsDesc(1))
                .map(Customer::id)
                .contains(1L);
    }

    @Test
    void resultsAreOrderedAndLimited() {
        assertThat(ids(derived.findTop2ByOrderByPointsDesc())).containsExactly(4L, 1L);
        assertThat(derived.streamByShopId(1, Sort.by("points"), Limit.of(2)).map(Customer::id))
                .containsExactly(2L, 3L);
        assertThat(derived.streamByShopId(1, Sort.by("name"), Limit.unlimited()).map(Customer::id))
                .containsExactly(1L, 3L, 2L);
        assertThat(derived.streamByShopId(1, Sort.by("id").descending(), Limit.unlimited())
                        .map(Customer::id))
                .containsExactly(3L, 2L, 1L);
    }

    @Test
    void windowsScrollInTheIndexsOrderOrAnother() {
        Window<Customer> first = derived.findByPointsBetween(10, 30, ScrollPosition.keyset(), Limit.of(2));
        Window<Customer> second = derived.findByPointsBetween(10, 30, first.positionAt(1), Limit.of(2));
        assertThat(ids(first)).containsExactly(2L, 3L);
        assertThat(ids(second)).containsExactly(1L);
        assertThat(second.hasNext()).isFalse();

        Window<Customer> byName = derived.findByShopIdOrderByNameDesc(1, ScrollPosition.keyset(), Limit.of(1));
        Window<Customer> rest = derived.findByShopIdOrderByNameDesc(1, byName.positionAt(0), Limit.of(5));
        assertThat(ids(byName)).containsExactly(3L);
        assertThat(ids(rest)).containsExactly(1L, 2L);
        assertThat(derived.findByShopIdOrderByNameDesc(1, rest.positionAt(1), Limit.of(5)))
                .isEmpty();
    }

    @Test
    void theIndexOnTheIdServesAll() {
        assertThat(derived.deleteByShopIdAndName(1, "Ada")).isOne();
        assertThat(ids(derived.findAll())).containsExactly(2L, 3L, 4L);
        assertThat(derived.count()).isEqualTo(3);

        derived.deleteAll();

        assertThat(store.keys()).allMatch(key -> key.startsWith("{index:"));
        assertThat(members("\\w+")).isZero();
    }

    @Test
    void aMethodThatCannotBeServedSaysWhatToDo() {
        Map<String, String> remedies = Map.ofEntries(
                Map.entry("findByName", "Annotate Customer.name with @HashIndex,"),
                Map.entry("findByShopIdGreaterThan", "Annotate Customer.shopId with @HashIndex(ORDERED)"),
                Map.entry("findByShopIdOrName", "Annotate Customer.name with @HashIndex,"),
                Map.entry("findByShopIdAndNameMatches", "filter(..)"),
                Map.entry("findByShopIdAndPointsContaining", "no String"),
                Map.entry("findByShopIdIn", "needs a collection of long"),
                Map.entry("findByPointsIn", "needs a collection of long"),
                Map.entry("findByEmailStartingWith", "@HashIndex(value = ORDERED, ignoreCase = true)"),
                Map.entry("queryByShopId", "Keep one"),
                Map.entry("findByEmailLike", "Like] of email, which only filters"),
                Map.entry("findByShopId", "must take a Pageable"),
                Map.entry("findByPoints", "takes a String for points"),
                Map.entry("findByPointsBetween", "must have 2 parameters"),
                Map.entry("findByEmail", "Make it return a Customer"),
                Map.entry("findByColour", "'colour'"),
                Map.entry("readByShopId", "take a ScrollPosition"),
                Map.entry("deleteTop3ByShopId", "only a method that finds"),
                Map.entry("frobnicate", "default method"));

        assertThat(Refused.class.getMethods())
                .hasSize(remedies.size())
                .allSatisfy(method -> assertThatThrownBy(() -> queries.derive(ParametersSource.of(method)))
                        .isInstanceOf(IllegalArgumentException.class)
                        .hasMessageContaining(remedies.get(method.getName())));
    }
}
