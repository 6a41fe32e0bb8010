package dev.flathash.internal.mapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.assertj.core.api.Assertions.tuple;

import dev.flathash.ExpiresAfter;
import dev.flathash.Expiry;
import dev.flathash.HashEntity;
import dev.flathash.HashField;
import dev.flathash.HashRuleViolationException;
import dev.flathash.HashRuleViolationException.Rule;
import dev.flathash.IdOf;
import dev.flathash.Overflow;
import dev.flathash.Snapshot;
import dev.flathash.contract.Application;
import dev.flathash.internal.mapping.EntityShapeException.Problem;
import dev.flathash.internal.rules.RuleSettings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.springframework.data.annotation.Id;
import org.springframework.data.annotation.Reference;
import org.springframework.data.annotation.Transient;
import org.springframework.data.annotation.Version;
import org.springframework.data.redis.core.TimeToLive;

class ShapeRulesTest {

    private final EntityModels models = models(RuleSettings.DEFAULTS);

    private static EntityModels models(RuleSettings rules) {
        Application application = new Application(null).rules(rules).placeholders(text -> text.replace("${ttl}", "2d"));
        return new EntityModels(application.context(), (type, entity) -> List.of());
    }

    private List<Problem> problemsOf(Class<?> type) {
        return catchThrowableOfType(EntityShapeException.class, () -> models.of(type))
                .problems();
    }

    record Street(String name) {}

    @HashEntity("product")
    record Product(@Id long id, String name, long stock) {}

    @HashEntity("nested")
    record Deep(
            @Id long id,
            Street street,
            List<String> tags,
            Map<String, String> extras,
            int[] scores,
            Optional<String> maybe,
            Object any,
            Thread thread,
            byte[] flat,
            @Transient List<String> ignored) {}

    @Test
    void everyPropertyWithoutATextFormIsListed() {
        assertThat(problemsOf(Deep.class))
                .allSatisfy(problem -> {
                    assertThat(problem.rule()).isEqualTo(Rule.NESTED_DATA);
                    assertThat(problem.message()).contains("Deep." + problem.field(), "converters", "@Transient");
                })
                .extracting(Problem::field)
                .containsExactlyInAnyOrder("street", "tags", "extras", "scores", "maybe", "any", "thread");
    }

    @HashEntity("line")
    record Line(
            @Id long id,
            Product item,
            @Reference String owner,
            @IdOf(Product.class) long productId,
            long productStock,
            @Snapshot String productName,
            long productCount,
            long sellerId,
            String sellerAvatar,
            String seller_name,
            long sellerRank,
            @Snapshot long sellerPrice,
            long paid,
            String paName) {}

    @Test
    void copiesOfAnotherEntitysDataAreListedUnlessTheyAreSnapshots() {
        assertThat(problemsOf(Line.class))
                .allMatch(problem -> problem.rule() == Rule.REFERENCE_DATA)
                .extracting(Problem::field)
                .containsExactlyInAnyOrder("item", "owner", "productStock", "sellerAvatar", "seller_name");
    }

    @HashEntity("shop")
    record Shop(@Id long shopId, String shopName, long ownerId, String ownerMotto) {}

    @Test
    void anEntitysOwnIdRefersToNoOtherAndTheWordsCanBeChanged() {
        assertThat(models.of(Shop.class).properties()).hasSize(4);

        assertThatExceptionOfType(EntityShapeException.class)
                .isThrownBy(() -> models(new RuleSettings(false, 128, 64, 1024, List.of("motto")))
                        .of(Shop.class))
                .withMessageContainingAll("Shop.ownerMotto", "'ownerId'", "@Snapshot");
    }

    @HashEntity(value = "bad{", ttl = "3600", maxFields = 5001)
    record Bad(
            String a,
            @HashField("a") String b,
            @Overflow String c,
            @HashField("c@") String d,
            @Version String version,
            @Overflow @ExpiresAfter("soon") String code) {}

    @Test
    void mistakesInTheDeclarationAreListedTogether() {
        assertThatExceptionOfType(HashRuleViolationException.class)
                .isThrownBy(() -> models.of(Bad.class))
                .withMessageContainingAll(
                        "braces",
                        "'3600'",
                        "5001",
                        "has no id",
                        "'a'",
                        "'c@'",
                        "long or an int",
                        "only one of",
                        "'soon'");
    }

    @HashEntity(value = "unreadable", expiry = Expiry.AFTER_ACCESS, maxValueBytes = 4)
    static class Unreadable {
        @Id
        long id;

        final String fixed = "x";
    }

    @HashEntity("mismatch")
    static class Mismatch {
        @Id
        long id;

        Mismatch(long number) {
            id = number;
        }
    }

    @HashEntity("twice")
    record Twice(@Id long a, @Id long b) {}

    @Test
    void aTypeThatCouldNotBeReadBackIsRefused() {
        assertThat(problemsOf(Unreadable.class))
                .extracting(Problem::rule, Problem::field)
                .containsExactlyInAnyOrder(
                        tuple(Rule.MAPPING, null), tuple(Rule.MAPPING, "fixed"), tuple(Rule.VALUE_SIZE, "fixed"));
        assertThat(problemsOf(Mismatch.class))
                .singleElement()
                .extracting(Problem::message)
                .asString()
                .contains("'number'");
        assertThat(problemsOf(Twice.class)).hasSize(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> models.of(Street.class))
                .withMessageContaining("@HashEntity");
    }

    @HashEntity(value = "configured", ttl = "${ttl}")
    record Configured(@Id long id) {}

    @Test
    void aTtlMayBeAPlaceholder() {
        assertThat(models.of(Configured.class).ttl()).isEqualTo(Duration.ofDays(2));
    }

    @HashEntity("parsed")
    static class Parsed {
        @Id
        final long id;

        final Duration length;

        Parsed(long id, String length) {
            this.id = id;
            this.length = Duration.parse(length);
        }
    }

    @Test
    void aConstructorParameterMustTakeItsPropertysType() {
        assertThatExceptionOfType(EntityShapeException.class)
                .isThrownBy(() -> models.of(Parsed.class))
                .withMessageContainingAll("Parsed.length", "Duration", "String");
    }

    static class Named {
        private String name;
    }

    @HashEntity("renamed")
    static class Renamed extends Named {
        @Id
        long id;

        private String name;
    }

    @Test
    void aFieldThatHidesAnInheritedOneIsRefusedAsOneWouldBeLost() {
        assertThatExceptionOfType(EntityShapeException.class)
                .isThrownBy(() -> models.of(Renamed.class))
                .withMessageContainingAll("Renamed.name", "hides", "Named");
    }

    @HashEntity("token")
    record Token(
            @Id long id,
            @TimeToLive String seconds,
            @TimeToLive long first,
            @TimeToLive long second) {}

    @Test
    void aTimeToLiveMustBeOneNumber() {
        assertThatExceptionOfType(EntityShapeException.class)
                .isThrownBy(() -> models.of(Token.class))
                .withMessageContainingAll(
                        "Token.seconds is a @TimeToLive, so it must be a number", "Token.second is a second");
    }
}
